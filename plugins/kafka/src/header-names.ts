/** A record's key, as its bytes. */
export const KEY = "key";
/** `true` on an event whose record had a null value. */
export const TOMBSTONE = "tombstone";
/** The topic that a source read the event from. It tells a sink that a topic header is only that source's note. */
export const SOURCE_TOPIC = "sourceTopic";
