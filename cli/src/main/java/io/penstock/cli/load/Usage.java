package io.penstock.cli.load;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** Options that do not go together, or make no sense. */
final class Usage extends RuntimeException {
  private static final Map<String, String> FLAGS =
      Map.ofEntries(
          Map.entry("auto.create", "--create"),
          Map.entry("control.characters", "--control-characters"),
          Map.entry("copy.columns", "--columns"),
          Map.entry("copy.delimiter", "--delimiter"),
          Map.entry("copy.dialect", "--dialect"),
          Map.entry("csv.columns", "--columns"),
          Map.entry("csv.comment", "--comment"),
          Map.entry("csv.delimiter", "--delimiter"),
          Map.entry("csv.escape", "--escape"),
          Map.entry("csv.header", "--header"),
          Map.entry("csv.null", "--null"),
          Map.entry("csv.quote", "--quote"),
          Map.entry("date.style", "--date-style"),
          Map.entry("errors.max.rows", "--max-errors"),
          Map.entry("errors.max.warnings", "--max-warnings"),
          Map.entry("fixed.columns", "--columns"),
          Map.entry("fixed.lax", "--lax"),
          Map.entry("fixed.widths", "--widths"),
          Map.entry("insert.mode", "--mode"),
          Map.entry("number.style", "--number-style"),
          Map.entry("pipeline.parsers", "--parsers"),
          Map.entry("record.max.bytes", "--max-line-bytes"),
          Map.entry("sources.concurrency", "--read-sources-concurrently"),
          Map.entry("table.name.format", "--table"),
          Map.entry("unknown.fields", "--unknown-fields"),
          Map.entry("value.format", "--format"));
  private static final Pattern KEY =
      Pattern.compile("(?<![\\w./\"-])([a-z]+(?:\\.[a-z]+)+)(=true|=)?");

  Usage(@Nullable String message) {
    super(Secrets.hide(message));
  }

  /** Prints it without the long help, which would scroll it away, and returns the exit code. */
  int show(CommandLine command) {
    command
        .getErr()
        .printf("%s%nSee penstock %s --help.%n", getMessage(), command.getCommandName());
    command.getErr().flush();
    return ExitCode.USAGE;
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new Usage(otherwise);
    }
  }

  /** A message of the pipeline's, with flags in place of the settings that they stand for. */
  static String inFlags(@Nullable String message) {
    return KEY.matcher(Secrets.hide(message))
        .replaceAll(
            key ->
                FLAGS.containsKey(key.group(1))
                    ? FLAGS.get(key.group(1)) + ("=".equals(key.group(2)) ? " " : "")
                    : "$0")
        .replace("; send UTF-8,", "; give the text's --encoding,")
        .replace("set pk.mode and pk.fields", "give --key")
        .replace(" set --", " give --")
        .replace("Set --", "Give --");
  }

  static FatalException inFlags(FatalException failure) {
    String hint =
        StoreSettings.PASSWORD.equals(failure.setting())
            ? ". The password comes from PENSTOCK_PASSWORD or --ask-password, and a source's from PENSTOCK_SOURCE_PASSWORD."
            : "";
    return new FatalException(
        failure.explanation().map(message -> inFlags(message) + hint), failure);
  }

  /** Checks settings, and takes a failure for wrong usage. */
  static <T> T checking(Supplier<T> check) {
    try {
      return check.get();
    } catch (ConfigException e) {
      throw new Usage(inFlags(e.getMessage()));
    } catch (FatalException e) {
      throw new Usage(inFlags(e.withSettingNamed().getMessage()));
    }
  }

  static TableName tableName(String text) {
    try {
      return TableName.parse(text);
    } catch (IllegalArgumentException e) {
      throw new Usage("\"" + text + "\" is not a table name: " + e.getMessage());
    }
  }
}
