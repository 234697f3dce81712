// Two Millrace agents find each other through the handshake's metadata, which Flume ignores. The sender sets
// `millrace`, and the receiver answers with its largest message under the same name. Each call's metadata may then
// hold `millrace.sequence`: the numbers `first` and `floor` and the id, with blanks between them. They
// also have a message of their own: see block.ts.

export const MILLRACE_KEY = "millrace";
export const SEQUENCE_KEY = "millrace.sequence";

export const STATUSES = ["OK", "FAILED", "UNKNOWN"];

/** Flume's hash of the protocol. Its text differs from ours only by a comment. */
export const PROTOCOL_HASH = Buffer.from("86aadae2c45474c0fe93ffd0f2350a65", "hex");

export const PROTOCOL_TEXT = JSON.stringify({
  protocol: "AvroSourceProtocol",
  namespace: "org.apache.flume.source.avro",
  types: [
    { type: "enum", name: "Status", symbols: STATUSES },
    {
      type: "record",
      name: "AvroFlumeEvent",
      fields: [
        { name: "headers", type: { type: "map", values: "string" } },
        { name: "body", type: "bytes" },
      ],
    },
  ],
  messages: {
    append: { request: [{ name: "event", type: "AvroFlumeEvent" }], response: "Status" },
    appendBatch: {
      request: [{ name: "events", type: { type: "array", items: "AvroFlumeEvent" } }],
      response: "Status",
    },
  },
});

/** Throws unless a client's protocol lays events out as Flume's does, since they would be misread. */
export function checkProtocol(text: string): void {
  let isFlume = false;
  try {
    JSON.parse(text, (_, value: unknown) => {
      const { name, fields } = (value ?? {}) as { name?: unknown; fields?: { name: string }[] };
      if (String(name).endsWith("AvroFlumeEvent") && fields)
        isFlume = fields.map((field) => field.name).join() === "headers,body";
      return value;
    });
  } catch {
    throw new Error("the protocol in its handshake is not valid");
  }
  if (!isFlume) throw new Error("its protocol has no AvroFlumeEvent of headers and then body");
}
