import type { Batch, Sequence } from "@millrace/core";

/** What differs between Avro and Thrift. Sources, sinks and clients are written against this. */
export interface Protocol {
  /** For messages, such as `Avro`. */
  readonly name: string;
  /** Avro sends a serial and a count before the frames of a message. Thrift sends one frame. */
  readonly hasEnvelope: boolean;
  /** A receiver may turn out to be Millrace, and take several calls at a time. */
  readonly canPipeline: boolean;
  /** For the receiving end of one connection. */
  createResponder(maxMessageBytes: number): Responder;
  /** For the sending end of one connection. */
  createRequester(): Requester;
}

/** A message's frames, joined. */
export interface Message {
  /** From the envelope, if there is one. */
  readonly serial: number;
  readonly data: Buffer;
}

export type Method = "append" | "appendBatch";

export interface Responder {
  /** Throws if the message is malformed. The call's batches share its memory. */
  read(message: Message): Call;
}

export interface Call {
  /** Missing if there is nothing to store, as in a handshake. */
  readonly events?: {
    readonly method: Method;
    /** In order. There are several only where the events have very different header names. */
    readonly batches: readonly Batch[];
    readonly sequence?: Sequence | undefined;
  };
  /** The sender does not wait for answers, so once a call has failed the later ones must fail too. */
  readonly isPipelined?: boolean;
  /** Framed. */
  reply(isStored: boolean): Buffer;
}

export interface Requester {
  /** The framed message that opens a connection, if the protocol has one. */
  greet?(serial: number): Buffer;
  /** Framed, in pieces that may share memory with the batch. */
  request(serial: number, batch: Batch, sequence: Sequence | undefined): Buffer[];
  /** Throws if the message is malformed, or reports an error. */
  readReply(message: Message): { readonly serial: number; readonly status: string };
  /** The largest message that the receiver takes, once it has said that it is Millrace. */
  readonly millraceLimit?: number | undefined;
}
