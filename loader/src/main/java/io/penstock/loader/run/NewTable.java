package io.penstock.loader.run;

import io.penstock.engine.bind.FieldRules;
import io.penstock.engine.convert.infer.InferredTypes;
import io.penstock.engine.job.LoadJob;
import io.penstock.loader.heading.ColumnNames;
import io.penstock.loader.input.Input;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A table that is missing. The pipeline creates it with the first row, as the sink does.
 *
 * @param types of the columns whose fields have none of their own
 */
record NewTable(TableName name, Settings given, Map<String, DataType> types) {
  private static final int SAMPLED_RECORDS = 20_000;

  static NewTable infer(LoadJob job, TableName name, List<Input> inputs) {
    if (inputs.size() > 1 && inputs.stream().anyMatch(Input::isPipe)) {
      throw new FatalException(
          "--create cannot sample one of several pipes without holding up the others. Create table "
              + name
              + " first, or from a file.");
    }
    Inference inference =
        new Inference(job.rulebook().rulesOf(name).inferredTypes(), job.valueFormat());
    Sample.read(inputs, ColumnNames.NONE, SAMPLED_RECORDS, inference::observe);
    inference.requireSettled(job.settings());
    return new NewTable(name, job.settings(), inference.types());
  }

  /** The settings for a table that the load makes, or that an earlier run has inferred. */
  static Settings evolving(Settings given) {
    // A member of JSON may first appear, or show its type, far into the file.
    return isJson(given)
            && !given.isGiven(SharedSettings.AUTO_EVOLVE)
            && !given.isGiven(FieldRules.UNKNOWN_FIELDS)
        ? given.with(Map.of(SharedSettings.AUTO_EVOLVE, "true"))
        : given;
  }

  ColumnNames columns() {
    return new ColumnNames(
        types.entrySet().stream()
            .map(type -> new Column(type.getKey(), type.getValue(), true, Column.Fill.NONE))
            .toList());
  }

  String announcement() {
    Map<String, String> hints = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    hints.putAll(given.perColumn(FieldRules.TYPE_HINT));
    String columns =
        types.entrySet().stream()
            .map(
                type ->
                    type.getKey()
                        + " "
                        + hints.getOrDefault(type.getKey(), InferredTypes.nameOf(type.getValue())))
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
