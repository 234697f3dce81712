<!-- What the format tests need beside Hadoop's jars. Nothing is built from this file. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>millrace</groupId>
  <artifactId>formats-for-tests</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <!-- Hadoop codecs in pure Java, for those whose own need native code: Zstandard, LZO and lzop. -->
    <dependency>
      <groupId>io.airlift</groupId>
      <artifactId>aircompressor</artifactId>
      <version>0.27</version>
    </dependency>
    <!-- For Avro's zstandard codec. -->
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <version>1.5.7-18</version>
    </dependency>
  </dependencies>
</project>
