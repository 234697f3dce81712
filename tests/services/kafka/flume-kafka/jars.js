// Flume with its own Kafka source, channel and sink.

import { join } from "node:path";
import { fetchJars } from "../../fetch.js";

export const FLUME_KAFKA_HOME = fetchJars(join(import.meta.dirname, "pom.xml"));
