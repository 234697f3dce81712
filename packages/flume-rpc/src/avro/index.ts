import type { Protocol } from "../wire/protocol.ts";
import { AvroRequester } from "./requester.ts";
import { AvroResponder } from "./responder.ts";

/** Flume's `AvroSourceProtocol`, in the framing of Avro's Netty transport. Make one for each source. */
export function avroProtocol(): Protocol {
  const knownHashes = new Set<string>();
  return {
    name: "Avro",
    hasEnvelope: true,
    canPipeline: true,
    createResponder: (maxMessageBytes) => new AvroResponder(knownHashes, maxMessageBytes),
    createRequester: () => new AvroRequester(),
  };
}
