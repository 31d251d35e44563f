<?xml version="1.0" encoding="UTF-8"?>
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <files>
    <file>
      <source>src/assembly/manifest.json</source>
      <filtered>true</filtered>
    </file>
    <file>
      <source>src/assembly/assets/penstock.png</source>
      <outputDirectory>assets</outputDirectory>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>doc</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docs/**</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../licenses</directory>
      <outputDirectory>doc</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../config</directory>
      <outputDirectory>etc</outputDirectory>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <excludes>
        <!-- These come in the full archive. -->
        <exclude>org.duckdb:duckdb_jdbc</exclude>
        <exclude>org.xerial:sqlite-jdbc</exclude>
        <exclude>org.apache.iceberg:*</exclude>
        <exclude>org.apache.parquet:*</exclude>
        <exclude>org.apache.hadoop:*</exclude>
        <exclude>software.amazon.awssdk:*</exclude>
        <!-- The worker has its own. -->
        <exclude>org.slf4j:*</exclude>
        <!-- Only Avro's container files need these, and messages have no container. -->
        <exclude>org.apache.commons:*</exclude>
        <exclude>commons-io:*</exclude>
        <exclude>commons-codec:*</exclude>
        <!-- Annotations for compilers. -->
        <exclude>org.checkerframework:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</component>
