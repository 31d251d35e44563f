package io.penstock.testing.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.cli.demo.cluster.Checkout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class ArchiveIT {
  private static final Path SMALL = Archives.folderOf(Checkout.archive());

  @Test
  void theManifestDescribesThisBuild() throws IOException {
    JsonNode manifest = new ObjectMapper().readTree(SMALL.resolve("manifest.json").toFile());

    assertThat(SMALL)
        .hasFileName(
            String.join(
                "-",
                manifest.at("/owner/username").asText(),
                manifest.path("name").asText(),
                manifest.path("version").asText()));
    assertThat(manifest.path("release_date").asText()).matches("\\d{4}-\\d\\d-\\d\\d");
    assertThat(SMALL.resolve(manifest.path("logo").asText())).isNotEmptyFile();
    assertThat(SMALL.resolve("doc").toFile().list())
        .contains("README.md", "LICENSE", "LGPL-2.1.txt");
    assertThat(SMALL.resolve("etc")).isNotEmptyDirectory();
  }

  @Test
  void theConnectorsJarKnowsItsVersion() throws IOException {
    Path path = SMALL.resolve("lib/penstock-connector-" + Checkout.version() + ".jar");
    try (JarFile jar = new JarFile(path.toFile())) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Implementation-Version"))
          .isEqualTo(Checkout.version());
    }
  }

  @Test
  void bundlesOnlyTheLibrariesThatItNames() {
    assertThat(Archives.libraries(Checkout.archive()))
        .containsExactlyInAnyOrder(
            "penstock-spi",
            "penstock-formats",
            "penstock-engine",
            "penstock-storage",
            "penstock-stores",
            "penstock-exporter",
            "penstock-connector",
            "avro",
            "fastdoubleparser",
            "jackson-annotations",
            "jackson-core",
            "jackson-databind",
            "mariadb-java-client",
            "postgresql",
            "protobuf-java",
            "wire-schema-jvm",
            "wire-runtime-jvm",
            "okio-jvm",
            "kotlin-stdlib");
  }

  @Test
  void theFullArchiveAddsTheLargeLibraries() {
    assertThat(Archives.libraries(Checkout.fullArchive()))
        .containsAll(Archives.libraries(Checkout.archive()))
        .contains("duckdb_jdbc", "parquet-hadoop", "hadoop-client-runtime", "s3", "sts")
        .contains("iceberg-core", "iceberg-aws", "glue", "sqlite-jdbc", "commons-compress")
        .doesNotContain("slf4j-api", "netty-nio-client")
        .doesNotHaveDuplicates();
  }
}
