export { z } from "zod";
export { makeDirectory, replaceFile, syncDirectory, unlessMissing, writeFully } from "@millrace/segment-log";

export { Batch, type Event, type EventInput, type HeaderValues, type Origin } from "./events/batch.ts";
export { decodeBatch, encodeBatch } from "./events/batch-codec.ts";
export { Column } from "./events/column.ts";
export { packed, RowCopier } from "./events/row-copier.ts";
export { batchesFrom, isSparse } from "./events/sparse.ts";
export { inFlumeOrder } from "./events/header-order.ts";

export type * from "./plugin/admin-pages.ts";
export type * from "./plugin/channel.ts";
export type * from "./plugin/codec.ts";
export type * from "./plugin/config-filter.ts";
export type * from "./plugin/config-provider.ts";
export type * from "./plugin/context.ts";
export * from "./plugin/define.ts";
export type * from "./plugin/deserializer.ts";
export { discoverPlugins, moduleFolders } from "./plugin/discovery.ts";
export {
  describeError,
  errorCode,
  rejectEvents,
  rejectionOf,
  retryAfter,
  stopComponent,
  type Rejection,
} from "./plugin/errors.ts";
export type * from "./plugin/file-writer.ts";
export * from "./plugin/http-handler.ts";
export type * from "./plugin/inheritance.ts";
export type { KeysOf, NestedKey } from "./plugin/keys.ts";
export type * from "./plugin/node-tree.ts";
export { Registry, type PluginPackage } from "./plugin/registry.ts";
export type * from "./plugin/routing.ts";
export type * from "./plugin/shared-channel.ts";
export type * from "./plugin/sink.ts";
export type * from "./plugin/source.ts";

export {
  backoffFields,
  backoffOf,
  compileRegex,
  expandPath,
  field,
  metaOf,
  type FieldMeta,
} from "./config/field.ts";
export { listAgents, loadConfig, type LoadedConfig, type LoadOptions } from "./config/load.ts";
export type * from "./config/plan.ts";
export { formatProblem, type Problem } from "./config/problems.ts";
export { redact } from "./config/secrets.ts";
export type { ConfigFile } from "./config/properties.ts";

export { changeDeadLetters } from "./dead-letters/commands.ts";
export {
  readDeadLetters,
  SHELVES,
  type Cause,
  type Letters,
  type Selection,
  type Shelf,
} from "./dead-letters/letters.ts";

export { RangeSet } from "./delivery/range-set.ts";
export { BatchLog } from "./delivery/batch-log.ts";
export { StoredChannel } from "./delivery/stored-channel.ts";
export { memoryStore } from "./delivery/memory-store.ts";
export { JavaDateFormat, JavaZone, type JavaDateOptions } from "./java/date/index.ts";
export { localHost } from "./java/local-host.ts";
export { JavaRegex } from "./java/regex/index.ts";
export { RegexGuard } from "./stock/interceptors/regex-guard.ts";
export { defineExtractorSerializer, type ExtractorSerializer } from "./stock/interceptors/extractor-kind.ts";
export { overlay, overlayHeader } from "./stock/interceptors/overlay.ts";
export { Rejections } from "./stock/interceptors/rejections.ts";

export {
  Agent,
  type AgentOptions,
  type ReloadReport,
  type StopOptions,
  type StopReport,
} from "./runtime/agent.ts";
export { EmbeddedAgent } from "./embedded/agent.ts";
export type { EmbeddedSettings } from "./embedded/settings.ts";
export { configure, createContext } from "./runtime/context.ts";
export {
  createLogger,
  type ComponentKind,
  type ComponentState,
  type ComponentStatus,
} from "./runtime/monitor.ts";
export { Rehearsal, type Outcome } from "./runtime/rehearsal.ts";
export type { TapPlace } from "./runtime/taps.ts";
export type { Waits } from "./runtime/wait-clock.ts";

export { Condition, SharedRuns, sleep, untilAborted, unwatched } from "./util/async.ts";
export { Queue } from "./util/queue.ts";
export { readWaiting } from "./util/read-waiting.ts";
export { firstIndex } from "./util/search.ts";
