// Kafka's own Java client, as the other end. It answers each line of JSON on its input with one on its output.
// Keys, values and headers are Latin-1 text, which stands for any bytes.

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.*;
import java.io.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.*;

public class Peer {
  static final ObjectMapper JSON = new ObjectMapper();
  static String servers;
  static Admin admin;

  public static void main(String[] args) throws Exception {
    servers = args[0];
    admin = Admin.create(settings(null));
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        System.out.println(JSON.writeValueAsString(Map.of("result", answer(JSON.readTree(line)))));
      } catch (Exception error) {
        System.out.println(JSON.writeValueAsString(Map.of("error", error.toString())));
      }
    }
    System.exit(0);
  }

  static Object answer(JsonNode call) throws Exception {
    String topic = call.path("topic").asText(), group = call.path("group").asText();
    var first = new TopicPartition(topic, 0);
    long offset = call.path("offset").asLong();
    switch (call.get("do").asText()) {
      case "create" -> {
        var created = new NewTopic(topic, call.path("partitions").asInt(1), (short) call.path("replicas").asInt(1));
        admin.createTopics(List.of(created.configs(texts(call.get("settings"))))).all().get();
      }
      case "grow" -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(call.get("partitions").asInt()))).all().get();
      case "delete" -> admin.deleteTopics(List.of(topic)).all().get();
      case "topics" -> {
        return admin.listTopics().names().get();
      }
      case "join" -> new Thread(() -> stayInGroup(topic, call)).start();
      case "deleteBefore" -> admin.deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(offset))).all().get();
      case "seek" -> admin.alterConsumerGroupOffsets(group, Map.of(first, new OffsetAndMetadata(offset))).all().get();
      case "leaders" -> {
        var partitions = admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions();
        return partitions.stream().map(partition -> partition.leader().id()).toList();
      }
      case "committed" -> {
        var offsets = admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values();
        return offsets.stream().mapToLong(OffsetAndMetadata::offset).sum();
      }
      case "shares" -> {
        var members = admin.describeConsumerGroups(List.of(group)).all().get().get(group).members();
        return members.stream().map(member -> member.assignment().topicPartitions().size()).sorted().toList();
      }
      case "produce" -> produce(topic, call);
      case "consume" -> {
        return consume(topic);
      }
      default -> throw new IllegalArgumentException("no such call");
    }
    return true;
  }

  static void produce(String topic, JsonNode call) throws Exception {
    var settings = settings(call.get("settings"));
    String ending = call.path("transaction").asText();
    if (!ending.isEmpty()) settings.put("transactional.id", topic);
    try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      if (!ending.isEmpty()) {
        producer.initTransactions();
        producer.beginTransaction();
      }
      var sent = new ArrayList<Future<?>>();
      for (var record : call.get("records")) {
        Long time = record.has("timestamp") ? record.get("timestamp").asLong() : null;
        var made = new ProducerRecord<>(topic, null, time, bytes(record.get("key")), bytes(record.get("value")));
        for (var header : record.path("headers")) made.headers().add(header.get(0).asText(), bytes(header.get(1)));
        sent.add(producer.send(made));
      }
      producer.flush();
      for (var future : sent) future.get();
      if (ending.equals("commit")) producer.commitTransaction();
      if (ending.equals("abort")) producer.abortTransaction();
    }
  }

  static void stayInGroup(String topic, JsonNode call) {
    var consumer = new KafkaConsumer<>(settings(call.get("settings")), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.subscribe(List.of(topic));
    while (true) consumer.poll(Duration.ofSeconds(1));
  }

  /** All that the topic has now, by partition and offset. */
  static List<Map<String, Object>> consume(String topic) {
    var settings = settings(null);
    settings.put("fetch.max.wait.ms", "10");
    var all = new TreeMap<Long, Map<String, Object>>();
    try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      var partitions = consumer.partitionsFor(topic).stream().map(info -> new TopicPartition(topic, info.partition())).toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      var ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          var headers = new HashMap<String, String>();
          record.headers().forEach(header -> headers.put(header.key(), text(header.value())));
          var fields = new HashMap<String, Object>(Map.of("partition", record.partition(), "timestamp", record.timestamp(), "headers", headers));
          fields.put("key", text(record.key()));
          fields.put("value", text(record.value()));
          all.put(((long) record.partition() << 40) + record.offset(), fields);
        }
      }
    }
    return new ArrayList<>(all.values());
  }

  static Map<String, Object> settings(JsonNode extra) {
    var settings = new HashMap<String, Object>(texts(extra));
    settings.put("bootstrap.servers", servers);
    return settings;
  }

  static Map<String, String> texts(JsonNode object) {
    var texts = new HashMap<String, String>();
    if (object != null) object.properties().forEach(field -> texts.put(field.getKey(), field.getValue().asText()));
    return texts;
  }

  static byte[] bytes(JsonNode text) {
    return text == null || text.isNull() ? null : text.asText().getBytes(ISO_8859_1);
  }

  static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, ISO_8859_1);
  }
}
