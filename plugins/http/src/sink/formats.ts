import { isUtf8 } from "node:buffer";
import { rejectEvents, type Batch } from "@millrace/core";

/** Turn a batch into a request's body. */
export const FORMATS = {
  body: (batch: Batch) => batch.body(0),

  lines({ bodies }: Batch): Buffer {
    const data = Buffer.allocUnsafe(bodies.bytes + bodies.length);
    for (let row = 0, at = 0; row < bodies.length; row++) {
      at = bodies.copy(row, data, at);
      data[at++] = 0x0a;
    }
    return data;
  },

  json(batch: Batch): Buffer {
    const names = Array.from(batch.headers.keys(), (name) => [name, `${JSON.stringify(name)}:`] as const);
    const binary: number[] = [];
    let events = "";
    for (let row = 0; row < batch.length; row++) {
      const body = batch.bodies.text(row)!;
      if (body.includes("\uFFFD") && !isUtf8(batch.body(row))) binary.push(row);
      let headers = "";
      for (const [name, label] of names) {
        const value = batch.header(row, name);
        if (value !== undefined) headers += (headers && ",") + label + JSON.stringify(value);
      }
      events += `${events && ","}{"headers":{${headers}},"body":${JSON.stringify(body)}}`;
    }
    if (binary.length > 0)
      throw rejectEvents("the body is not UTF-8, so JSON cannot carry it", { rows: binary });
    return Buffer.from(`[${events}]`);
  },
};
