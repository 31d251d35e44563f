package io.penstock.exporter.event;

/**
 * The header that links the delete and the create which stand for a change of key.
 *
 * @param key the other record's key as JSON, whatever the format of the keys
 */
public record KeyHeader(String name, String key) {
  static final String OLD_KEY = "__debezium.oldkey";
  static final String NEW_KEY = "__debezium.newkey";
}
