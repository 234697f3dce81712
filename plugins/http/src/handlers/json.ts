import { Column, defineHttpHandler, z, type Batch } from "@millrace/core";
import { CLOSE_ARRAY, CLOSE_OBJECT, JsonScanner, OPEN_ARRAY, OPEN_OBJECT } from "./json-scanner.ts";
import { SpanEvents } from "./span-events.ts";
import { charsetOf, utf8Of } from "./text.ts";

const BODY = Buffer.from("body");
const HEADERS = Buffer.from("headers");

export const json = defineHttpHandler({
  type: "json",
  aliases: ["org.apache.flume.source.http.JSONHandler"],
  config: z.object({}),
  create: () => ({
    events(request) {
      const batches = readEvents(utf8Of(request));
      if (!/^utf-(16|32)$/i.test(request.charset ?? "")) return batches;
      // Flume stores these bodies in the request's own charset.
      const charset = charsetOf(request);
      return batches.map((batch) =>
        batch.withBodies(Column.from(Array.from(batch, ({ body }) => charset.encode(body.toString())))),
      );
    },
  }),
});

/** Reads an array of `{ headers, body }`. It changes `data`, which the batches then share. */
export function readEvents(data: Buffer): Batch[] {
  return new EventReader(data).read();
}

class EventReader {
  readonly #data: Buffer;
  readonly #json: JsonScanner;
  readonly #events: SpanEvents;
  /** The name last seen at each place among an event's headers. The next event usually has the same. */
  readonly #usual: { readonly bytes: Buffer; readonly id: number }[] = [];

  constructor(data: Buffer) {
    this.#data = data;
    this.#json = new JsonScanner(data);
    this.#events = new SpanEvents(data);
  }

  read(): Batch[] {
    const scanner = this.#json;
    scanner.expect(OPEN_ARRAY, 'an array of events, such as [{"headers":{},"body":"text"}],');
    for (let more = !scanner.take(CLOSE_ARRAY); more; more = scanner.hasMore(CLOSE_ARRAY)) this.#event();
    scanner.expectEnd();
    return this.#events.batches();
  }

  #event(): void {
    const scanner = this.#json;
    let [start, end, members, strangers] = [0, 0, 0, 0];
    scanner.expect(OPEN_OBJECT, "an event, which is an object,");
    for (let more = !scanner.take(CLOSE_OBJECT); more; more = scanner.hasMore(CLOSE_OBJECT)) {
      scanner.name();
      members++;
      if (scanner.is(BODY)) {
        const isText = scanner.scalar("text as the body");
        start = scanner.start;
        end = isText ? scanner.end : start;
      } else if (scanner.is(HEADERS)) {
        this.#headers();
      } else {
        strangers++;
        scanner.skipValue();
      }
    }
    // It would be stored as an empty event, and all that it says would be lost.
    if (strangers > 0 && strangers === members)
      throw scanner.unexpected(
        '"body" or "headers" (the ndjson handler takes other objects) in the event that ends',
      );
    this.#events.add(start, end);
  }

  /** An object, `null`, or an array of pairs, which is how some languages write an empty map. */
  #headers(): void {
    const scanner = this.#json;
    let place = 0;
    if (scanner.take(OPEN_OBJECT)) {
      for (let more = !scanner.take(CLOSE_OBJECT); more; more = scanner.hasMore(CLOSE_OBJECT)) {
        scanner.name();
        this.#value(this.#nameId(place++));
      }
    } else if (scanner.take(OPEN_ARRAY)) {
      for (let more = !scanner.take(CLOSE_ARRAY); more; more = scanner.hasMore(CLOSE_ARRAY)) {
        scanner.expect(OPEN_ARRAY, "a name and a value in an array");
        scanner.scalar("a header's name");
        if (!scanner.hasMore(CLOSE_ARRAY)) throw scanner.unexpected("a header's value");
        this.#value(this.#nameId(place++));
        scanner.expect(CLOSE_ARRAY, "]");
      }
    } else if (scanner.scalar("an object as the headers")) {
      throw scanner.unexpected("an object as the headers");
    }
  }

  #value(id: number): void {
    const scanner = this.#json;
    if (scanner.scalar("text as a header's value")) this.#events.header(id, scanner.start, scanner.end);
  }

  #nameId(place: number): number {
    const usual = this.#usual[place];
    if (usual && this.#json.is(usual.bytes)) return usual.id;
    const bytes = this.#data.subarray(this.#json.start, this.#json.end);
    const id = this.#events.idOf(bytes.toString());
    // A place past the number of names holds a repeat, which is not worth remembering.
    if (place <= id || usual) this.#usual[place] = { bytes, id };
    return id;
  }
}
