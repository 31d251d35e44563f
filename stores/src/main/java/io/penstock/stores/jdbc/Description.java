package io.penstock.stores.jdbc;

import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.stores.jdbc.type.JdbcType;
import java.util.List;

/**
 * What a catalog says of a table or view.
 *
 * @param name with its schema, if the database has schemas
 * @param key the primary key's columns, in its order. The database may not enforce it.
 */
public record Description(TableName name, List<Attribute> attributes, List<String> key) {
  public record Attribute(
      String name,
      JdbcType type,
      boolean nullable,
      boolean identity,
      Column.Fill fill,
      boolean inferred) {
    public Attribute(
        String name, JdbcType type, boolean nullable, boolean identity, Column.Fill fill) {
      this(name, type, nullable, identity, fill, false);
    }
  }
}
