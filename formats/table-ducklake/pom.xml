<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.laketender</groupId>
    <artifactId>laketender-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>laketender-table-ducklake</artifactId>
  <description>DuckLake catalogs, commits and history</description>

  <dependencies>
    <dependency>
      <groupId>io.laketender</groupId>
      <artifactId>laketender-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.laketender</groupId>
      <artifactId>laketender-format-parquet</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <!-- Named, or an embedder gets an older one from a nearer library, and databind fails. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
    </dependency>
    <dependency>
      <!-- The PostgreSQL driver's annotations, without which compiling against it warns. -->
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>io.laketender</groupId>
      <artifactId>laketender-executor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.laketender</groupId>
      <artifactId>laketender-storage-local</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.laketender</groupId>
      <artifactId>laketender-test-support-ducklake</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.laketender</groupId>
      <artifactId>laketender-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
