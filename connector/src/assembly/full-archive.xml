<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>full</id>
  <formats>
    <format>zip</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>common.xml</componentDescriptor>
  </componentDescriptors>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <includes>
        <include>org.apache.parquet:*</include>
        <include>org.apache.hadoop:*</include>
        <include>software.amazon.awssdk:*</include>
        <include>org.duckdb:duckdb_jdbc</include>
        <include>org.apache.iceberg:*</include>
        <include>org.xerial:sqlite-jdbc</include>
        <!-- Iceberg's manifests are Avro container files. -->
        <include>org.apache.commons:*</include>
      </includes>
      <excludes>
        <exclude>org.slf4j:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
