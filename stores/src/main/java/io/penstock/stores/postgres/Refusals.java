package io.penstock.stores.postgres;

import io.penstock.spi.failure.BadRowException;
import io.penstock.stores.sql.PostgresDriver;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** Words the server's refusals of rows within one transaction. */
final class Refusals {
  /** As in "COPY orders, line 37", where the word for a line is in the server's language. */
  private static final Pattern COPY_LINE = Pattern.compile("(?m)^COPY .*?, \\D*([1-9]\\d{0,8})");

  private final PostgresCatalog catalog;
  private final Map<List<String>, List<String>> columnsOfConstraints = new HashMap<>();

  Refusals(PostgresCatalog catalog) {
    this.catalog = catalog;
  }

  /** The span must have been undone, so that the catalog can be asked. */
  BadRowException of(SQLException e, Set<CopyTarget> spanTargets) {
    BadRowException refusal =
        new BadRowException(
                columnAtFault(e, spanTargets),
                PostgresErrors.FAULTS.explain(e),
                PostgresErrors.conflictOf(e))
            .with(Objects.requireNonNull(PostgresErrors.FAULTS.doubtOf(e)));
    ServerErrorMessage message = PostgresDriver.serverMessage(e);
    Matcher line = COPY_LINE.matcher(message == null ? "" : String.valueOf(message.getWhere()));
    boolean hasOneCopy = spanTargets.stream().map(CopyTarget::identity).distinct().count() == 1;
    return hasOneCopy && line.find()
        ? refusal.probablyAfter(Integer.parseInt(line.group(1)) - 1)
        : refusal;
  }

  private @Nullable String columnAtFault(SQLException e, Set<CopyTarget> spanTargets) {
    ServerErrorMessage message = PostgresDriver.serverMessage(e);
    if (message == null) {
      return null;
    }
    if (message.getColumn() != null) {
      return message.getColumn();
    }
    String schema = message.getSchema();
    String table = message.getTable();
    String constraint = message.getConstraint();
    if (schema != null && table != null && constraint != null) {
      List<String> columns =
          columnsOfConstraints.computeIfAbsent(
              List.of(schema, table, constraint),
              key -> catalog.columnsOf(schema, table, constraint));
      return columns.isEmpty() ? null : String.join("\", \"", columns);
    }
    // A staged value of the wrong length is refused with no context, so name those that have one.
    if (PostgresErrors.isWrongLength(e)) {
      String sized =
          spanTargets.stream()
              .flatMap(
                  target ->
                      target.columns().stream()
                          .filter(
                              c -> target.typeOf(c).needsCast() && target.typeOf(c).modifier() >= 0)
                          .map(target::nameOf))
              .distinct()
              .collect(Collectors.joining("\" or \""));
      if (!sized.isEmpty()) {
        return sized;
      }
    }
    // The context of a value that COPY could not read ends with its column's name.
    String context = String.valueOf(message.getWhere());
    return spanTargets.stream()
        .flatMap(target -> target.columns().stream().map(target::nameOf))
        .filter(column -> context.endsWith(" " + column))
        .findFirst()
        .orElse(null);
  }
}
