package io.penstock.loader.run;

import io.penstock.engine.job.LoadJob;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.Shard;
import io.penstock.spi.offset.SourceId;
import io.penstock.storage.filesystem.StorageSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/**
 * All that the command line says of one load.
 *
 * @param settings by their keys, not yet checked
 */
public record LoadPlan(
    Map<String, String> settings,
    Origin origin,
    int readers,
    int maxConnections,
    Shard share,
    Flags flags,
    @Nullable Path rejects,
    int retries) {
  public static final String TABLE = "table.name.format";
  public static final String CREATE = "auto.create";
  public static final String FORMAT = "value.format";
  public static final String MEMORY = "memory.bytes";

  /** What becomes of earlier loads, and of the rows. */
  public record Flags(
      boolean truncates,
      boolean again,
      boolean restarts,
      boolean allowsEmptyTable,
      boolean isDryRun) {
    public static final Flags NONE = new Flags(false, false, false, false, false);
  }

  /**
   * Where the rows come from.
   *
   * @param key the same in each run of the command
   * @param listing finds the inputs, and may connect to do so
   * @param primaryKey that of a source table, if it has a unique one
   */
  public record Origin(String key, Function<Memos, List<Input>> listing, List<String> primaryKey) {
    public Origin(String key, Function<Memos, List<Input>> listing) {
      this(key, listing, List.of());
    }

    public List<Input> inputs(Memos memos) {
      return listing.apply(memos);
    }
  }

  /** Texts that are kept in the store from run to run. */
  public interface Memos {
    /** The stored text, or else a new one, which is stored before any row. */
    String recall(SourceId id, Supplier<String> otherwise);
  }

  public static ConfigDef definition() {
    ConfigDef definition = new ConfigDef();
    LoadJob.define(definition);
    StorageSettings.define(definition);
    return definition;
  }

  /** It may hold passwords. */
  @Override
  public String toString() {
    return "LoadPlan";
  }
}
