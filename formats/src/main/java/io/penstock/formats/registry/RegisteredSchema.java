package io.penstock.formats.registry;

import java.util.List;

/**
 * A schema as the registry holds it.
 *
 * @param references the texts of all the schemas that it needs, each after those that it needs
 */
public record RegisteredSchema(String type, String text, List<String> references) {
  public static final String AVRO = "AVRO";
}
