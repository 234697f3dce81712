import java.io.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.*;
import java.util.*;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.compress.*;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Reads each file of the first directory, and prints its name and the MD5 of a line for each record. Then writes files
 * of its own to the second.
 */
public class Formats {
  static final Map<String, Class<?>> STAND_INS = Map.of(
      "org.apache.hadoop.io.compress.ZStandardCodec", io.airlift.compress.zstd.ZstdCodec.class,
      "com.hadoop.compression.lzo.LzoCodec", io.airlift.compress.lzo.LzoCodec.class,
      "com.hadoop.compression.lzo.LzopCodec", io.airlift.compress.lzo.LzopCodec.class);

  static final Configuration CONF = new Configuration() {
    @Override
    public Class<?> getClassByName(String name) throws ClassNotFoundException {
      return STAND_INS.containsKey(name) ? STAND_INS.get(name) : super.getClassByName(name);
    }
  };

  public static void main(String[] args) throws Exception {
    CONF.set("io.compression.codecs", String.join(",", STAND_INS.keySet()));
    CONF.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    CompressionCodecFactory codecs = new CompressionCodecFactory(CONF);
    for (File file : new File(args[0]).listFiles()) {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      try (OutputStream out = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
        if (file.getName().startsWith("sequence")) readSequenceFile(file, out);
        else if (file.getName().startsWith("avro")) readAvro(file, out);
        else readStream(file, codecs.getCodec(new Path(file.toURI())), out);
        System.out.println(file.getName() + " " + HexFormat.of().formatHex(digest.digest()));
      } catch (Exception error) {
        System.out.println(file.getName() + " " + error.toString().replace(' ', '_'));
      }
    }
    for (String name : List.of("gzip", "default", "bzip2", "snappy", "lz4"))
      write(new File(args[1]), name, codecs.getCodecByName(name));
  }

  static void readStream(File file, CompressionCodec codec, OutputStream out) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      (codec == null ? in : codec.createInputStream(in)).transferTo(out);
    }
  }

  /** In three splits, as a job would read it. */
  static void readSequenceFile(File file, OutputStream out) throws IOException {
    for (int split = 0; split < 3; split++) {
      long start = file.length() * split / 3, end = file.length() * (split + 1) / 3;
      try (var reader = new SequenceFile.Reader(CONF, SequenceFile.Reader.file(new Path(file.toURI())))) {
        if (start > reader.getPosition()) reader.sync(start);
        else if (split > 0) continue;
        if (split > 0 && reader.getPosition() >= end) continue;
        end = Math.max(end, reader.getPosition() + 1);
        LongWritable key = new LongWritable();
        Writable value = (Writable) ReflectionUtils.newInstance(reader.getValueClass(), CONF);
        for (long at = reader.getPosition(); reader.next(key, value); at = reader.getPosition()) {
          if (at >= end && reader.syncSeen()) break;
          BinaryComparable bytes = (BinaryComparable) value;
          line(out, key, ByteBuffer.wrap(bytes.getBytes(), 0, bytes.getLength()));
        }
      }
    }
  }

  static void readAvro(File file, OutputStream out) throws IOException {
    try (var reader = new DataFileReader<GenericRecord>(file, new GenericDatumReader<>())) {
      for (GenericRecord event : reader) {
        Object time = ((Map<?, ?>) event.get("headers")).get(new org.apache.avro.util.Utf8("timestamp"));
        line(out, time, (ByteBuffer) event.get("body"));
      }
    }
  }

  static void line(OutputStream out, Object time, ByteBuffer body) throws IOException {
    out.write((time + " ").getBytes(StandardCharsets.UTF_8));
    out.write(body.array(), body.position(), body.remaining());
    out.write('\n');
  }

  static void write(File directory, String name, CompressionCodec codec) throws IOException {
    try (OutputStream out = codec.createOutputStream(new FileOutputStream(new File(directory, "stream-" + name)))) {
      // One write that is larger than the codec's buffer makes a block of several chunks.
      StringBuilder lines = new StringBuilder();
      for (int row = 0; row < 60_000; row++) lines.append("row " + row + "\n");
      out.write(lines.toString().getBytes(StandardCharsets.UTF_8));
    }
    for (SequenceFile.CompressionType type : SequenceFile.CompressionType.values()) {
      try (var writer = SequenceFile.createWriter(CONF,
          SequenceFile.Writer.file(new Path(new File(directory, "sequence-" + type + "-" + name).toURI())),
          SequenceFile.Writer.keyClass(LongWritable.class),
          SequenceFile.Writer.valueClass(Text.class),
          SequenceFile.Writer.compression(type, codec))) {
        for (int row = 0; row < 20; row++) {
          writer.append(new LongWritable(row), new Text("row " + row));
          if (row % 10 == 9) writer.sync();
        }
      }
    }
  }
}
