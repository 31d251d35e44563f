package io.penstock.stores.postgres.log;

import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Selection;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Field;
import io.penstock.stores.postgres.PostgresType;
import java.util.List;

/** A table as its changes show it. Only its key is sure to hold no null. */
record LogRelation(Selection selection, List<Column> columns, List<Field> fields, List<String> key)
    implements Relation {
  static final int DROPPED_TYPE = 0;

  /**
   * A column.
   *
   * @param oid that of its declared type, or {@link #DROPPED_TYPE}
   */
  record Column(String name, int oid, PostgresType type) {}

  static LogRelation of(TableName table, List<Column> columns, List<String> key) {
    List<Field> fields =
        columns.stream()
            .map(each -> new Field(each.name(), each.type().logical(), !key.contains(each.name())))
            .toList();
    return new LogRelation(new Selection(table, "", ""), columns, fields, key);
  }

  @Override
  public String typeOfText(String column) {
    return columns.get(fields.indexOf(field(column))).type().typeOfText();
  }

  @Override
  public boolean keyIsUnique() {
    return !key.isEmpty();
  }
}
