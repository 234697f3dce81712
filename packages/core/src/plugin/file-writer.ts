/**
 * Takes the next bytes of a file, which never change. If it returns a promise, it is not called again until that
 * resolves. It may be called at any time until the writer has ended or is aborted.
 */
export type FileOutput = (parts: readonly Uint8Array[]) => Promise<void> | void;

/** Turns records into the bytes of one file. Once compression or the output has failed, every call fails. */
export interface FileWriter<Records> {
  /** Takes the records at once. Returns a promise only when the caller should wait before it writes more. */
  write(records: Records): Promise<void> | undefined;
  /**
   * Resolves, once the output has taken them, to how many bytes hold exactly the records written before the call.
   * Those bytes, with the format's trailer if it has one, are a whole file. Later writes need not wait for it.
   */
  flush(): Promise<number>;
  /** Flushes, adds the trailer, and resolves to the file's length. */
  end(): Promise<number>;
  /** Drops what the output has not been given, and never calls it again. Call it on a writer that will not end. */
  abort(): void;
}
