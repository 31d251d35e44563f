package io.penstock.testing.load;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;

/** The command takes roots, flattening and spellings of names as the sink does. */
class LoadMessagesIT extends PostgresLoadScenario {
  private static final String FIRST =
      "{'id':1,'data':[{'skuCode':'007','size':{'widthCm':4}},{'skuCode':'a','size':{'widthCm':5}}]}";
  private static final String SECOND = "{'id':2,'data':[{'skuCode':'b','size':{'widthCm':6}}]}";
  private static final String SCHEMA =
      """
      {'type':'record','name':'Order','fields':[{'name':'id','type':'int'},
        {'name':'data','type':{'type':'array','items':{'type':'record','name':'Line','fields':[
          {'name':'skuCode','type':'string'},
          {'name':'size','type':{'type':'record','name':'Size','fields':[{'name':'widthCm','type':'int'}]}}]}}}]}
      """;

  @Test
  void createsAFlatTableFromLinesOfJson() {
    assertCreatesTable(file("orders.jsonl", quoted(FIRST + "\n" + SECOND + "\n")));
  }

  @Test
  void createsAFlatTableFromAnAvroFile() throws IOException {
    Schema schema = new Schema.Parser().parse(quoted(SCHEMA));
    Path file = folder.resolve("orders.avro");
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, file.toFile());
      for (String order : new String[] {FIRST, SECOND}) {
        writer.append(
            new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, quoted(order))));
      }
    }
    assertCreatesTable(file);
  }

  private void assertCreatesTable(Path file) {
    load(
            file,
            "--create",
            "--set=value.root=data",
            "--set=value.flatten=true",
            "--set=column.names=snake_case",
            "--set=column.order_id.source=value.id")
        .succeeded();

    assertThat(store.rows("t", "sku_code", "size_width_cm", "order_id"))
        .containsExactly(row("007", 4, 1), row("a", 5, 1), row("b", 6, 2));
    assertThat(store.columns("t")).hasSize(3);
  }

  private static String quoted(String json) {
    return json.replace('\'', '"');
  }
}
