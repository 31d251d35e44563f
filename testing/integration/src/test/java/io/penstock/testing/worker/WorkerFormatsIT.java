package io.penstock.testing.worker;

import static io.penstock.testing.fixture.Spelling.row;
import static io.penstock.testing.worker.Deployment.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.testing.fixture.Parcels;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each format through the packaged plugin and the real converters. */
class WorkerFormatsIT extends WorkerScenario {
  @Test
  void loadsStructsFromTheJsonConverter() {
    assertLoadsParcels(sink.convertJson().fill(Parcels.envelopes()));
  }

  @Test
  void loadsMapsFromTheJsonConverter() {
    assertLoadsParcels(
        sink.convertJson().set("value.converter.schemas.enable", false).fill(Parcels.json()));
  }

  @Test
  void loadsRawJson() {
    assertLoadsParcels(sink.fill(Parcels.json()));
  }

  @Test
  void loadsRawJsonInConnectsEnvelope() {
    assertLoadsParcels(sink.set("json.schemas.enable", true).fill(Parcels.envelopes()));
  }

  @Test
  void loadsCsvFromTheStringConverter() {
    assertLoadsParcels(
        sink.set("value.format", "csv")
            .set("value.converter", "org.apache.kafka.connect.storage.StringConverter")
            .fill(Parcels.csv()));
  }

  @Test
  void loadsAvroByIdPrefixAndByGuidHeader() {
    try (FakeSchemaRegistry registry = new FakeSchemaRegistry()) {
      FakeSchemaRegistry.Entry schema = registry.register("parcels", Parcels.AVRO_SCHEMA);
      ProducerRecord<byte[], byte[]> byGuid =
          new ProducerRecord<>(sink.name, Parcels.avro().get(1));
      byGuid.headers().add("__value_schema_id", schema.guidHeader());
      sink.fill(List.of(schema.frame(Parcels.avro().get(0)))).send(List.of(byGuid));

      assertLoadsParcels(
          sink.set("value.format", "avro")
              .set("schema.registry.url", registry.url())
              .set("header.converter", ConnectCluster.BYTES_CONVERTER));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsAnExplicitNullWhereTheSchemaHasADefault(boolean converted) {
    store.execute("CREATE TABLE t (id int, level int DEFAULT 5)");
    sink.fill(
        json(
            """
            {'schema':{'type':'struct','fields':[{'field':'id','type':'int32'},
              {'field':'level','type':'int32','optional':true,'default':3}]},
             'payload':{'id':1,'level':null}}
            """));
    if (converted) {
      // The converter would put the default in before the sink sees the record.
      String key = "value.converter.replace.null.with.default";
      sink.convertJson().settings.remove(key);
      assertThat(sink.deploy().awaitFailure()).contains(key + "=false");
      sink.close();
      sink.set(key, false);
    } else {
      sink.set("json.schemas.enable", true);
    }

    sink.deploy().awaitCommitted(1);

    assertThat(store.rows("t")).containsExactly(row(1, null));
  }

  private void assertLoadsParcels(Deployment deployment) {
    Parcels.createTable(store, "t");
    deployment.deploy().awaitCommitted(2);
    assertThat(store.rows("t")).containsExactlyInAnyOrderElementsOf(Parcels.ROWS);
  }
}
