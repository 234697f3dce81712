// The parts of kafkajs 2.2.4 that this folder uses. They lie below its public API, so its version is pinned.

import { createRequire } from "node:module";

export interface Encoder {
  writeString(value: string | null): this;
  writeInt16(value: number): this;
  writeInt32(value: number): this;
  readonly buffer: Buffer;
}

export interface Decoder {
  forward(bytes: number): void;
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readString(): string;
  readBytes(): Buffer | null;
  readArray<Item>(read: () => Item): Item[];
}

export interface Exchange {
  readonly request: { readonly apiKey: number; readonly apiVersion: number; encode(): unknown };
  readonly response: { decode(payload: Buffer): unknown; parse(decoded: unknown): unknown };
}

export interface Connection {
  readonly clientId: string;
  readonly requestQueue: RequestQueue;
  isConnected(): boolean;
  /** Logs in again, if that is due. */
  authenticate(): Promise<void>;
  nextCorrelationId(): number;
  send(exchange: Exchange): Promise<unknown>;
}

export interface Broker {
  readonly connectionPool: { getConnection(): Promise<Connection> };
  readonly versions: Record<number, { readonly maxVersion: number } | undefined>;
  connect(): Promise<void>;
  lookupRequest(apiKey: number, definition: unknown): (parameters: object) => Exchange;
}

interface RequestQueue {
  readonly pending: readonly unknown[];
  push(request: { entry: object; expectResponse: boolean; sendRequest(): void }): void;
  maybeThrottle(milliseconds: number): void;
  scheduleCheckPendingRequests(this: RequestQueue): void;
}

interface ProtocolError extends Error {
  readonly type: string;
}

interface Modules {
  broker: new (options: object) => Broker;
  "network/connectionPool": new (options: object) => Broker["connectionPool"];
  "network/requestQueue": { prototype: RequestQueue };
  "protocol/decoder": new (data: Buffer) => Decoder;
  "protocol/encoder": new () => Encoder;
  "protocol/error": { createErrorFromCode(this: void, code: number): ProtocolError };
  "protocol/requests": { requests: Record<string, unknown> };
  "protocol/requests/apiKeys": Record<string, number>;
  "consumer/assignerProtocol": {
    MemberMetadata: {
      encode(subscription: { version: 0; topics: readonly string[] }): Buffer;
    };
    MemberAssignment: {
      encode(share: { version: 0; assignment: Record<string, readonly number[]> }): Buffer;
      decode(data: Buffer): { assignment: Record<string, number[]> } | null;
    };
  };
}

const require = createRequire(import.meta.url);
const load = <Path extends keyof Modules>(path: Path) => require(`kafkajs/src/${path}`) as Modules[Path];

export const Broker = load("broker");
export const ConnectionPool = load("network/connectionPool");
export const Decoder = load("protocol/decoder");
export const Encoder = load("protocol/encoder");
export const apiKeys = load("protocol/requests/apiKeys");
export const { requests } = load("protocol/requests");
export const { createErrorFromCode } = load("protocol/error");
export const { MemberAssignment, MemberMetadata } = load("consumer/assignerProtocol");

// With nothing pending, kafkajs would set a 1 ms timer for ever. A request that must wait sets its own.
const { prototype } = load("network/requestQueue");
// oxlint-disable-next-line typescript/unbound-method -- it is called with its queue
const schedule = prototype.scheduleCheckPendingRequests;
prototype.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) schedule.call(this);
};
