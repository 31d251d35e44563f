package io.penstock.engine.record.debezium;

import io.penstock.engine.bind.WriteRules;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Debezium's {@code ExtractNewRecordState}, where it is one of the sink's own transforms. */
public final class UnwrapTransform {
  private static final String DELETE_MODE = "delete.tombstone.handling.mode";

  /** Debezium 2 also had this setting. */
  private static final String OLD_DELETE_MODE = "delete.handling.mode";

  private static final String REPLACE_NULLS = "replace.null.with.default";

  private final Settings settings;
  private final String prefix;

  private UnwrapTransform(Settings settings, String prefix) {
    this.settings = settings;
    this.prefix = prefix;
  }

  /** The transform, or null if the sink has none. */
  public static @Nullable UnwrapTransform in(Settings settings) {
    for (String alias : textOf(settings, "transforms").split("\\s*,\\s*", -1)) {
      String prefix = "transforms." + alias + ".";
      if (textOf(settings, prefix + "type").endsWith("ExtractNewRecordState")) {
        return new UnwrapTransform(settings, prefix);
      }
    }
    return null;
  }

  /** The setting that decides whether nulls become defaults, if they do and it is not set. */
  public @Nullable String unsetNullSetting() {
    boolean replaces =
        deleteMode().startsWith("rewrite") && !settings.isGiven(prefix + REPLACE_NULLS);
    return replaces ? prefix + REPLACE_NULLS : null;
  }

  /**
   * Whether records keep their topics: there is no other transform, and this one routes by no
   * field.
   */
  public boolean keepsTopics() {
    return !textOf(settings, "transforms").contains(",")
        && textOf(settings, prefix + "route.by.field").isEmpty();
  }

  /** Refuses a transform that drops deletes, unless the user has turned deletes off too. */
  void requireDeletes() {
    boolean deletesAreOff =
        settings.isGiven(WriteRules.DELETE_ENABLED)
            && !settings.getBoolean(WriteRules.DELETE_ENABLED);
    if (deleteMode().equals("drop") && !deletesAreOff) {
      throw FatalException.ofSetting(
          WriteRules.DELETE_ENABLED,
          "The transform drops every delete, so deleted rows would stay. Set %s=rewrite or, to keep those rows, %s=false."
              .formatted(prefix + DELETE_MODE, WriteRules.DELETE_ENABLED));
    }
  }

  private String deleteMode() {
    String key = settings.isGiven(prefix + DELETE_MODE) ? DELETE_MODE : OLD_DELETE_MODE;
    return textOf(settings, prefix + key).toLowerCase(Locale.ROOT);
  }

  private static String textOf(Settings settings, String key) {
    return Objects.toString(settings.originals().get(key), "").trim();
  }
}
