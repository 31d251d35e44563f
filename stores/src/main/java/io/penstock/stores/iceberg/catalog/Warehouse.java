package io.penstock.stores.iceberg.catalog;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.TableName;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.storage.filesystem.StorageSettings;
import io.penstock.stores.sql.Drivers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open catalog, for one thread. Its methods, and those of its tables, throw the library's
 * exceptions, so use them within {@link #calling} or {@link #running}.
 */
public final class Warehouse implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

  /** Vended credentials expire, and come only with a table that is loaded afresh. */
  private static final Duration LONGEST_USE = Duration.ofMinutes(5);

  private static final Pattern UNSAFE_IN_PATH = Pattern.compile("[^\\p{L}\\p{N}_ .-]|^\\.");
  private static final int LONGEST_FOLDER_NAME = 60;

  private record Loaded(BaseTable table, long at) {}

  private final Catalog catalog;
  private final String namespace;
  private final @Nullable String location;
  private final UUID identity;
  private final CatalogFailure failures;
  private final Map<TableIdentifier, Loaded> tables = new HashMap<>();

  private Warehouse(
      Catalog catalog, String namespace, Map<String, String> properties, CatalogFailure failures) {
    this.catalog = catalog;
    this.namespace = namespace;
    this.location = properties.get("warehouse");
    byte[] settings = (catalog.name() + new TreeMap<>(properties)).getBytes(StandardCharsets.UTF_8);
    this.identity = UUID.nameUUIDFromBytes(settings);
    this.failures = failures;
  }

  public static Warehouse open(Settings all) {
    CatalogSettings settings = new CatalogSettings(all);
    CatalogFailure failures = new CatalogFailure(settings.secrets());
    Map<String, String> properties = settings.properties();
    String uri = properties.getOrDefault("uri", "");
    if (uri.startsWith("jdbc:")) {
      // DriverManager knows only the drivers that have been loaded, and never looks in a plugin.
      var unused = Drivers.find(uri, null, CatalogSettings.NAME, CatalogSettings.NAME);
    }
    try {
      return new Warehouse(build(settings, properties), settings.namespace(), properties, failures);
    } catch (RuntimeException e) {
      throw failures.atLogin(e);
    }
  }

  public Catalog catalog() {
    return catalog;
  }

  /** It is equal for those that were opened with the same settings. */
  public UUID identity() {
    return identity;
  }

  /** Runs the work, and turns the library's exceptions into outages and fatal errors. */
  public <T> T calling(StorageFailure.Call<T> call) {
    try {
      return call.call();
    } catch (IOException | RuntimeException e) {
      throw failures.of(e);
    }
  }

  public void running(StorageFailure.Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      throw failures.of(e);
    }
  }

  public TableName fullName(TableName name) {
    return name.schema() == null ? new TableName(namespace, name.name()) : name;
  }

  /** The dots in a schema's name separate the levels of its namespace. */
  public TableIdentifier identifierOf(TableName name) {
    String schema = Objects.requireNonNullElse(name.schema(), namespace);
    return TableIdentifier.of(Namespace.of(schema.split("\\.", -1)), name.name());
  }

  /** The table as it is now, or null if there is none. */
  public @Nullable BaseTable find(TableName name) {
    return find(identifierOf(name));
  }

  public @Nullable BaseTable find(TableIdentifier identifier) {
    Loaded known = tables.get(identifier);
    if (known != null && System.nanoTime() - known.at() < LONGEST_USE.toNanos()) {
      try {
        known.table().refresh();
        return known.table();
      } catch (NoSuchTableException | IllegalStateException e) {
        LOG.debug("Table {} was dropped, or replaced by another of the same name", identifier);
      }
    }
    tables.remove(identifier);
    try {
      if (catalog.loadTable(identifier) instanceof BaseTable table) {
        tables.put(identifier, new Loaded(table, System.nanoTime()));
        return table;
      }
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return null;
    }
    throw new FatalException(identifier + " is a metadata table. Choose another name.");
  }

  /** The table as it is now, for one who has seen that it exists. */
  public BaseTable require(TableIdentifier identifier) {
    BaseTable table = find(identifier);
    if (table == null) {
      throw new OutageException("Table " + identifier + " has been dropped");
    }
    return table;
  }

  /** The tables in all namespaces that the catalog lets us see. */
  public List<TableName> tableNames() {
    List<TableName> names = new ArrayList<>();
    if (catalog instanceof SupportsNamespaces namespaces) {
      namespaces.listNamespaces().forEach(top -> addTablesBelow(top, namespaces, names));
    }
    return names;
  }

  /** Creates a table and its namespace, unless they exist or somebody else is faster. */
  public void create(
      TableName name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    TableIdentifier identifier = identifierOf(name);
    try {
      createNamespace(identifier.namespace());
      catalog
          .buildTable(identifier, schema)
          .withPartitionSpec(spec)
          .withProperties(properties)
          .withLocation(safeLocationOf(identifier))
          .create();
    } catch (ValidationException e) {
      throw new FatalException("Table " + identifier + " cannot be created: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      // Each catalog has its own way to say that the table exists.
      if (find(identifier) == null) {
        throw e;
      }
    }
  }

  /** It never throws. */
  @Override
  public void close() {
    try {
      if (catalog instanceof Closeable closeable) {
        closeable.close();
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("The catalog did not close cleanly: {}", e.getClass().getName());
    }
  }

  private static Catalog build(CatalogSettings settings, Map<String, String> properties) {
    Object hadoop =
        new StorageSettings(settings.all())
            .hadoopConfiguration(properties.getOrDefault("warehouse", ""));
    return CatalogUtil.buildIcebergCatalog(settings.name(), properties, hadoop);
  }

  private void addTablesBelow(
      Namespace parent, SupportsNamespaces namespaces, List<TableName> names) {
    try {
      catalog
          .listTables(parent)
          .forEach(table -> names.add(new TableName(parent.toString(), table.name())));
      for (Namespace child : namespaces.listNamespaces(parent)) {
        // A catalog with only one level may ignore the parent.
        if (child.length() > parent.length()) {
          addTablesBelow(child, namespaces, names);
        }
      }
    } catch (ForbiddenException | NoSuchNamespaceException e) {
      LOG.debug("Namespace {} cannot be listed: {}", parent, e.getClass().getName());
    }
  }

  private void createNamespace(Namespace wanted) {
    if (!(catalog instanceof SupportsNamespaces namespaces) || namespaces.namespaceExists(wanted)) {
      return;
    }
    if (wanted.length() > 1) {
      createNamespace(Namespace.of(Arrays.copyOf(wanted.levels(), wanted.length() - 1)));
    }
    try {
      namespaces.createNamespace(wanted);
    } catch (RuntimeException e) {
      if (!namespaces.namespaceExists(wanted)) {
        throw e;
      }
    }
  }

  /**
   * Null leaves the choice to the catalog. Most put the name into the path as it is, and a name
   * that a record chose, such as {@code ../other}, must not lead out of the warehouse.
   */
  private @Nullable String safeLocationOf(TableIdentifier identifier) {
    List<String> names =
        Stream.concat(Stream.of(identifier.namespace().levels()), Stream.of(identifier.name()))
            .toList();
    List<String> folders = names.stream().map(Warehouse::folderOf).toList();
    boolean isPath = location != null && location.matches("(?s)(\\w+:)?/.*");
    return folders.equals(names) || !isPath ? null : location + "/" + String.join("/", folders);
  }

  private static String folderOf(String name) {
    String safe = UNSAFE_IN_PATH.matcher(name).replaceAll("_");
    if (safe.equals(name)
        && name.getBytes(StandardCharsets.UTF_8).length <= 4 * LONGEST_FOLDER_NAME) {
      return name;
    }
    return safe.replaceAll("\\W", "_")
            .substring(0, Math.min(safe.codePointCount(0, safe.length()), LONGEST_FOLDER_NAME))
        + "-"
        + UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
  }
}
