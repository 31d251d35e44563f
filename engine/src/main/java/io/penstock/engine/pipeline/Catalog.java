package io.penstock.engine.pipeline;

import io.penstock.engine.bind.ColumnSurvey;
import io.penstock.engine.bind.TableNeed;
import io.penstock.engine.bind.TableRules;
import io.penstock.engine.bind.Target;
import io.penstock.engine.convert.infer.InferredTypes;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.VersionedTable;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.Widening;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables as last described. Parsers read it; only the sender changes it, or the tables. */
final class Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

  /** The command shows this one, as it corrects the types that the command has announced. */
  private static final Logger WIDENING_LOG = LoggerFactory.getLogger("io.penstock.widening");

  private final LoadJob job;
  private final Map<TableName, Target> targets = new ConcurrentHashMap<>();

  private final Set<TableName> notFound = ConcurrentHashMap.newKeySet();

  private volatile Map<SourceId, Map<TableName, Long>> ahead = Map.of();

  Catalog(LoadJob job) {
    this.job = job;
  }

  /** Null if the table has not been described yet. */
  @Nullable Target find(TableName name) {
    Target target = targets.get(name);
    if (target == null) {
      refuseStateTable(name);
    }
    return target;
  }

  Target known(TableName name) {
    return Objects.requireNonNull(targets.get(name));
  }

  /** True for a table that only tombstones have asked for, and that was not found. */
  boolean isAbsent(TableName name) {
    return !knows(name) && notFound.contains(name);
  }

  /** It must be called before any message of these sources is parsed. */
  void noteClaims(List<Claim> claims) {
    ahead = claims.stream().collect(Collectors.toMap(Claim::source, Claim::ahead));
  }

  /** As {@link Claim#ahead} has it. */
  Map<TableName, Long> tablesAheadOf(SourceId source) {
    return ahead.getOrDefault(source, Map.of());
  }

  boolean knows(TableName name) {
    return targets.containsKey(name);
  }

  boolean isCurrent(ParsedBlock block) {
    return block.targets.stream().allMatch(target -> targets.get(target.name()) == target);
  }

  /** Changes how a table is written, which outdates all that was parsed for it. */
  void reroute(TableName name, Target.Path path) {
    targets.put(name, known(name).by(path));
  }

  /** Describes a table again, and returns whether that brought news. */
  boolean refresh(Store store, TableName name) {
    TableRules rules = job.tableRules().rulesOf(name);
    Table table = store.describe(name);
    Target known = targets.get(name);
    if (known != null && Objects.equals(known.table(), table) && known.rules().equals(rules)) {
      return false;
    }

    if (table == null) {
      requireNotVanished(store, name);
      rules.fields().requireCreates(name);
    }
    targets.put(name, new Target(name, table, rules, pathTo(table, rules)));
    return true;
  }

  boolean refreshAll(Store store) {
    boolean changed = false;
    for (TableName name : targets.keySet()) {
      changed |= refresh(store, name);
    }
    return changed;
  }

  /** Takes the next step towards a table that fits the messages: describe, create or alter it. */
  void provide(Store store, TableNeed need, List<Message> messages) {
    TableName name = need.table();
    if (need.kind() == TableNeed.Kind.IF_EXISTS && store.describe(name) == null) {
      notFound.add(name);
      return;
    }
    if (need.kind() == TableNeed.Kind.CHANGE_STREAM) {
      job.tableRules().noteChangeStream(name);
    }
    if (refresh(store, name)) {
      return;
    }
    Target target = known(name);
    Table table = target.table();
    Widening widening = need.widening();
    if (table != null && widening != null) {
      WIDENING_LOG.info(
          "Widening column {} of table {} to {}",
          table.columns().get(widening.column()).name(),
          name,
          InferredTypes.nameOf(widening.type()));
      store.widen(table, widening.column(), widening.type());
    } else {
      ColumnSurvey survey = ColumnSurveyor.survey(job, this, target, messages);
      List<Field> fields = survey.missingColumns();
      List<String> names =
          fields.stream()
              .map(field -> field.name() + " " + InferredTypes.nameOf(field.type()))
              .toList();
      if (table == null) {
        LOG.info("Creating table {} with columns {}", name, names);
        store.create(name, fields, survey.key());
      } else {
        LOG.info("Adding columns {} to table {}", names, name);
        store.addColumns(name, fields);
      }
    }
    if (!refresh(store, name)) {
      throw new FatalException(
          "Table "
              + name
              + " was altered, but the change is not visible. Check for a trigger or a proxy that"
              + " hides it.");
    }
  }

  private Target.Path pathTo(@Nullable Table table, TableRules rules) {
    if (table instanceof KeyedTable keyed) {
      boolean ordered =
          (job.tableRules().changesRows() && keyed.hasCrossRowDependencies(List.of()))
              || (job.ordersInserts() && keyed.acceptsLaterParents());
      return rules.writes().changesRows() || ordered ? Target.Path.CHANGES : Target.Path.INSERTS;
    }
    if (table != null && !(table instanceof VersionedTable) && rules.writes().changesRows()) {
      throw FatalException.ofSetting(
          SharedSettings.INSERT_MODE,
          "Rows of table "
              + table.name()
              + " can only be added. Set insert.mode=insert and delete.enabled=false.");
    }
    return Target.Path.INSERTS;
  }

  /** A record that chose this table could move the offsets of any load. */
  private void refuseStateTable(TableName name) {
    TableName state = job.storeSettings().offsetsTable();
    boolean schemasDiffer =
        name.schema() != null
            && state.schema() != null
            && !name.schema().equalsIgnoreCase(state.schema());
    if (name.name().equalsIgnoreCase(state.name()) && !schemasDiffer) {
      throw new BadRowException(
          Reason.plain(
              "table "
                  + name
                  + " has the name of the state table, which no record may write; load it under another name, or change "
                  + StoreSettings.OFFSETS_TABLE));
    }
  }

  private void requireNotVanished(Store store, TableName name) {
    if (job.storeSettings().exactlyOnce()
        && store.offsets().loadedTables().contains(name)
        // Another task may have created and loaded it since it was found missing.
        && store.describe(name) == null) {
      throw new FatalException(
          "Table "
              + name
              + " was loaded before but no longer exists, so the stored offsets would"
              + " skip its earlier records. Restore it or, to load it again from the"
              + " start, stop the connector and reset it with DELETE"
              + " /connectors/<name>/offsets.");
    }
  }
}
