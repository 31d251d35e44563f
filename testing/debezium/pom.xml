<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, so that our choice of versions does not touch Debezium's. -->
  <groupId>io.penstock</groupId>
  <artifactId>penstock-debezium-peer</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Makes a plugin folder of Debezium's JDBC sink for bin/bench and the long tests.</description>

  <dependencies>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-jdbc</artifactId>
      <version>3.5.0.Final</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <!-- The worker has its own. -->
              <excludeGroupIds>org.apache.kafka,com.fasterxml.jackson,org.slf4j</excludeGroupIds>
              <outputDirectory>${project.build.directory}/plugin</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
