package io.penstock.spi.config;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/**
 * The {@code tables.<alias>.*} settings, which apply to the tables that a group's {@code match}
 * names.
 *
 * @param <T> what is made of a group's settings
 */
public final class TableGroups<T> {
  public static final String PREFIX = "tables.";
  private static final String MATCH = "match";

  private record Group<T>(String alias, Pattern match, T made) {
    boolean matches(TableName table) {
      return match.matcher(table.name()).matches()
          || match.matcher(String.join(".", table.parts())).matches();
    }
  }

  private final List<Group<T>> groups = new ArrayList<>();

  /** The function gets each group's own settings. Its failures are put on the group's keys. */
  public TableGroups(
      Settings settings, Predicate<String> isPerTable, Function<Map<String, String>, T> make) {
    byAlias(settings)
        .forEach(
            (alias, overrides) -> {
              Pattern match = patternOf(alias, overrides);
              for (String key : overrides.keySet()) {
                if (!isPerTable.test(key)) {
                  throw FatalException.ofSetting(
                      keyOf(alias, key), key + " cannot be set for single tables.");
                }
              }
              try {
                groups.add(new Group<>(alias, match, make.apply(overrides)));
              } catch (FatalException | ConfigException e) {
                String key =
                    e instanceof FatalException f && f.setting() != null ? f.setting() : MATCH;
                throw FatalException.ofSetting(keyOf(alias, key), String.valueOf(e.getMessage()));
              }
            });
  }

  /** That of the table's group, if it is in one. It must not be in two. */
  public Optional<T> of(TableName table) {
    List<Group<T>> matching = groups.stream().filter(group -> group.matches(table)).toList();
    if (matching.size() > 1) {
      throw FatalException.ofSetting(
          keyOf(matching.get(1).alias(), MATCH),
          "Table " + table + " is also matched by " + keyOf(matching.get(0).alias(), MATCH) + ".");
    }
    return matching.stream().findFirst().map(Group::made);
  }

  public Stream<T> all() {
    return groups.stream().map(Group::made);
  }

  private static String keyOf(String alias, String key) {
    return PREFIX + alias + "." + key;
  }

  private static Map<String, Map<String, String>> byAlias(Settings settings) {
    Map<String, Map<String, String>> byAlias = new TreeMap<>();
    settings
        .originalsWithPrefix(PREFIX)
        .forEach(
            (name, value) -> {
              String[] aliasAndKey = name.split("\\.", 2);
              if (aliasAndKey.length < 2) {
                throw FatalException.ofSetting(PREFIX + name, "Write tables.<alias>.<key>.");
              }
              byAlias
                  .computeIfAbsent(aliasAndKey[0], alias -> new HashMap<>())
                  .put(aliasAndKey[1], String.valueOf(value));
            });
    return byAlias;
  }

  private static Pattern patternOf(String alias, Map<String, String> overrides) {
    String key = keyOf(alias, MATCH);
    String match = overrides.remove(MATCH);
    if (match == null) {
      throw FatalException.ofSetting(
          key,
          "This setting is required. It names the tables that this group of settings"
              + " applies to.");
    }
    try {
      return Pattern.compile(match.trim());
    } catch (PatternSyntaxException e) {
      throw FatalException.ofSetting(key, "Not a regular expression: " + e.getDescription());
    }
  }
}
