package io.penstock.testing.contract;

import static io.penstock.testing.contract.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DeadLetters;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** JSON values for one column, each with the text that must be read back or with a rejection. */
public final class ValueCases {
  private final String name;
  private final List<String> messages = new ArrayList<>();
  private final List<List<String>> rows = new ArrayList<>();
  private final List<Long> rejected = new ArrayList<>();

  public ValueCases(Object columnType) {
    this(columnType, true);
  }

  ValueCases(Object columnType, boolean holdsNull) {
    this.name = columnType.toString();
    if (holdsNull) {
      stores("null", null);
    } else {
      rejects("null");
    }
  }

  /** Single quotes stand for double ones, in both. */
  public ValueCases stores(String json, String readBack) {
    rows.add(row(messages.size(), readBack == null ? null : readBack.replace('\'', '"')));
    return send(json);
  }

  /** Numbers and other bare values that are read back as they are written. */
  public ValueCases keeps(String... values) {
    Stream.of(values).forEach(value -> stores(value, value));
    return this;
  }

  /** The same for strings. */
  public ValueCases keepsText(String... texts) {
    Stream.of(texts).forEach(text -> stores("'" + text + "'", text));
    return this;
  }

  public ValueCases rejects(String... values) {
    for (String json : values) {
      rejected.add((long) messages.size());
      send(json);
    }
    return this;
  }

  /** Records for a table {@code (id, v)}. */
  public String[] messages() {
    return messages.toArray(String[]::new);
  }

  public void verify(List<List<String>> stored, DeadLetters deadLetters) {
    assertThat(stored)
        .as("beside %s", deadLetters.reasons())
        .containsExactlyInAnyOrderElementsOf(rows);
    assertThat(deadLetters.offsets()).containsExactlyInAnyOrderElementsOf(rejected);
    assertThat(deadLetters.reasons())
        .allSatisfy(reason -> assertThat(reason).contains("column \"v\""));
  }

  /** The column's type. */
  @Override
  public String toString() {
    return name;
  }

  private ValueCases send(String json) {
    messages.add("{'id':" + messages.size() + ",'v':" + json + "}");
    return this;
  }
}
