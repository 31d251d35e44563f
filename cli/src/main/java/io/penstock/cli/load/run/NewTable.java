package io.penstock.cli.load.run;

import io.penstock.cli.load.heading.ColumnNames;
import io.penstock.cli.load.input.Input;
import io.penstock.core.bind.FieldRules;
import io.penstock.core.config.Settings;
import io.penstock.core.failure.FatalException;
import io.penstock.core.pipeline.LoadJob;
import io.penstock.core.store.Column;
import io.penstock.core.store.TableName;
import io.penstock.core.type.DataTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table that is missing. The pipeline creates it with the first row, as the sink does.
 *
 * @param types of the columns whose fields have none of their own
 */
record NewTable(TableName name, Settings given, Map<String, String> types) {
  private static final int SAMPLED_RECORDS = 20_000;

  static NewTable infer(LoadJob job, TableName name, List<Input> inputs) {
    if (inputs.size() > 1 && inputs.stream().anyMatch(Input::isPipe)) {
      throw new FatalException(
          "--create cannot sample one of several pipes without holding up the others. Create table "
              + name
              + " first, or from a file.");
    }
    Inference inference =
        new Inference(
            job.rulebook().rulesOf(name).conversions(), job.valueFormat(), !isJson(job.settings()));
    Sample.read(inputs, ColumnNames.NONE, SAMPLED_RECORDS, inference::observe);
    inference.requireSettled(job.settings());
    return new NewTable(name, job.settings(), inference.types());
  }

  /** Those that were given, with a type for each column that the user has left open. */
  Settings settings() {
    Map<String, String> more = new HashMap<>();
    Set<String> hinted = given.perColumn(FieldRules.TYPE_HINT).keySet();
    types.forEach(
        (column, type) -> {
          if (hinted.stream().noneMatch(column::equalsIgnoreCase)) {
            more.put(Settings.columnKey(column, FieldRules.TYPE_HINT), type);
          }
        });
    // A member may first appear far into the file.
    if (isJson(given)
        && !given.isGiven(FieldRules.AUTO_EVOLVE)
        && !given.isGiven(FieldRules.UNKNOWN_FIELDS)) {
      more.put(FieldRules.AUTO_EVOLVE, "true");
    }
    return given.with(more);
  }

  ColumnNames columns() {
    return new ColumnNames(
        types.entrySet().stream()
            .map(
                type ->
                    new Column(
                        type.getKey(), DataTypes.parse(type.getValue()), true, Column.Fill.NONE))
            .toList());
  }

  String announcement() {
    Map<String, String> chosen = settings().perColumn(FieldRules.TYPE_HINT);
    String columns =
        types.keySet().stream()
            .map(column -> column + " " + chosen.getOrDefault(column, "as given"))
            .collect(Collectors.joining(", "));
    return "Table "
        + name
        + " is missing, and is made with the first row"
        + (columns.isEmpty() ? "" : ": " + columns)
        + ".";
  }

  private static boolean isJson(Settings settings) {
    return settings.getString(LoadPlan.FORMAT).equals("json");
  }
}
