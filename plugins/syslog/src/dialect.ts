/** Flume has two syslog parsers. Jobs downstream see how they differ, so each source keeps to its own. */
export interface Dialect {
  readonly priorityHeader: string;
  readonly versionHeader: string;
  /**
   * A strict parser calls a message invalid when it cannot read its stamp, and then sets no facility or
   * severity. It takes only version 1, no blank after the priority and no ISO stamp without an offset, and it
   * gives the nil host as `-`. The other calls a message invalid only when it has no priority.
   */
  readonly isStrict: boolean;
}

export const SINGLE_PORT: Dialect = { priorityHeader: "priority", versionHeader: "version", isStrict: false };
export const MULTIPORT: Dialect = { priorityHeader: "Priority", versionHeader: "Version", isStrict: true };
