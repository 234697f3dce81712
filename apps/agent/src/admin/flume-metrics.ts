import type { ComponentStatus } from "@millrace/core";

/** What Flume serves at `/metrics`: an object for each component, whose values are all text. */
export function flumeMetrics(statuses: readonly ComponentStatus[]): Record<string, Record<string, string>> {
  return Object.fromEntries(
    statuses.map((status) => {
      const Type = status.kind === "store" ? "OTHER" : status.kind.toUpperCase();
      const counters = Object.entries(status.counters).map(([name, value]) => [name, String(value)]);
      const values = {
        Type,
        ...(Type === "CHANNEL" && FILE_CHANNEL_COUNTERS),
        ...Object.fromEntries(counters),
      };
      return [`${Type}.${status.name}`, { ...values, ...(Type === "CHANNEL" && channelValues(status)) }];
    }),
  );
}

const FILE_CHANNEL_COUNTERS = {
  EventPutErrorCount: "0",
  EventTakeErrorCount: "0",
  CheckpointWriteErrorCount: "0",
  CheckpointBackupWriteErrorCount: "0",
};

function channelValues({ state, counters }: ComponentStatus): Record<string, string> {
  const isOpen = counters["StartTime"] !== 0 && state !== "stopped" && state !== "failed";
  return {
    ChannelFillPercentage: javaDouble(counters["ChannelFillPercentage"] ?? 0),
    Open: String(isOpen),
    Closed: isOpen ? "0" : "1",
    Unhealthy: state === "failing" || state === "failed" ? "1" : "0",
  };
}

/** As `Double.toString` gives a percentage. */
function javaDouble(value: number): string {
  const [digits = "", exponent] = (value > 0 && value < 0.001 ? value.toExponential() : String(value)).split(
    "e",
  );
  return (digits.includes(".") ? digits : `${digits}.0`) + (exponent ? `E${exponent}` : "");
}
