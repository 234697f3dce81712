import { definePlugin } from "@millrace/core";
import { avroEvent } from "./avro-event.ts";
import { avroRecord } from "./avro-record.ts";

export default definePlugin({ components: [avroEvent, avroRecord] });
