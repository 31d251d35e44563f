package io.penstock.spi.config;

import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigDef.Width;
import org.jspecify.annotations.Nullable;

/** Defines settings under one heading of the reference, in the order of the calls. */
public final class SettingGroup {
  private final ConfigDef definition;
  private final String name;

  public SettingGroup(ConfigDef definition, String name) {
    this.definition = definition;
    this.name = name;
  }

  /** The same check for a setting that may be left unset. */
  public static Validator unsetOr(Validator check) {
    return (key, value) -> {
      if (value != null) {
        check.ensureValid(key, value);
      }
    };
  }

  public SettingGroup add(String key, ConfigDef.Type type, @Nullable Object fallback, String doc) {
    return add(key, type, fallback, null, doc);
  }

  /** Adds a setting whose value is one of a few words, the first being the default. */
  public SettingGroup choice(String key, String doc, String... words) {
    return add(key, ConfigDef.Type.STRING, words[0], ConfigDef.ValidString.in(words), doc);
  }

  /** The same for a key of Confluent's sink, which takes its words in capitals too. */
  public SettingGroup choiceInAnyCase(String key, String doc, String... words) {
    String choices = " Values: `" + String.join("`, `", words) + "`.";
    return add(
        key,
        ConfigDef.Type.STRING,
        words[0],
        ConfigDef.CaseInsensitiveValidString.in(words),
        doc + choices);
  }

  public SettingGroup add(
      String key,
      ConfigDef.Type type,
      @Nullable Object fallback,
      @Nullable Validator check,
      String doc) {
    Importance importance =
        ConfigDef.NO_DEFAULT_VALUE.equals(fallback) ? Importance.HIGH : Importance.MEDIUM;
    int order = definition.names().size();
    definition.define(key, type, fallback, check, importance, doc, name, order, Width.NONE, key);
    return this;
  }
}
