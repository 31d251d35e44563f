package io.penstock.testing;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ImportDirectionsTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(
              "io.penstock.core",
              "io.penstock.stores",
              "io.penstock.exporter",
              "io.penstock.connector",
              "io.penstock.cli");

  @Test
  void coreKnowsNoStoreAndNoConnectApi() {
    forbid(
        "io.penstock.core..",
        "io.penstock.stores..",
        "io.penstock.exporter..",
        "io.penstock.connector..",
        "org.apache.kafka.connect..",
        "java.sql..");
  }

  @Test
  void storesKnowNothingOfConnectOrThePipeline() {
    forbid(
        "io.penstock.stores..",
        "io.penstock.connector..",
        "org.apache.kafka.connect..",
        "io.penstock.core.pipeline..");
  }

  @Test
  void storesShareNothingButTheSqlPackage() {
    slices()
        .matching("io.penstock.stores.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAPackage("io.penstock.stores.sql.."))
        .check(PRODUCT);
  }

  @Test
  void theConnectorFindsStoresAsServicesAndLeavesTheRuntimeAlone() {
    forbid(
        "io.penstock.connector..",
        "io.penstock.stores..",
        "io.penstock.cli..",
        "org.apache.kafka.connect.runtime..");
  }

  @Test
  void theExporterKnowsNoStoreAndNeitherOfItsHosts() {
    forbid(
        "io.penstock.exporter..",
        "io.penstock.stores..",
        "io.penstock.connector..",
        "io.penstock.cli..",
        "org.apache.kafka.connect..");
  }

  @Test
  void corePackagesFormNoCycle() {
    slices().matching("io.penstock.core.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  private static void forbid(String importer, String... imported) {
    noClasses()
        .that()
        .resideInAPackage(importer)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(imported)
        .check(PRODUCT);
  }
}
