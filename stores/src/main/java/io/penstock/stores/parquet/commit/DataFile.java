package io.penstock.stores.parquet.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.spi.store.TableName;
import io.penstock.storage.filesystem.Storage;
import io.penstock.stores.parquet.table.Documents;
import io.penstock.stores.parquet.table.FolderNames;
import java.util.List;

/**
 * A finished file that waits to be published.
 *
 * @param partition its folders below the table's, or nothing
 */
public record DataFile(
    TableName table, String partition, String name, String staged, List<String> receipt) {
  public static String folderOf(TableName table, String partition) {
    return Storage.join(FolderNames.of(table), partition);
  }

  public DataFile with(List<String> finished) {
    return new DataFile(table, partition, name, staged, finished);
  }

  public String target() {
    return folderOf(table, partition) + "/" + name;
  }

  static List<DataFile> readAll(JsonNode document) {
    return document
        .required("files")
        .valueStream()
        .map(
            file ->
                new DataFile(
                    TableName.parse(file.required("table").asText()),
                    file.required("partition").asText(),
                    file.required("name").asText(),
                    file.required("staged").asText(),
                    file.required("receipt").valueStream().map(JsonNode::asText).toList()))
        .toList();
  }

  static byte[] bytesOf(List<DataFile> files) {
    ObjectNode document = Documents.create();
    ArrayNode array = document.putArray("files");
    for (DataFile file : files) {
      ObjectNode node =
          array
              .addObject()
              .put("table", file.table.toString())
              .put("partition", file.partition)
              .put("name", file.name)
              .put("staged", file.staged);
      file.receipt.forEach(node.putArray("receipt")::add);
    }
    return Documents.bytesOf(document);
  }
}
