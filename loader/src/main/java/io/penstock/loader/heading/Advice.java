package io.penstock.loader.heading;

import io.penstock.formats.csv.CsvGrammar;
import io.penstock.formats.csv.CsvSyntax;
import io.penstock.loader.split.Chunk;
import io.penstock.loader.split.RecordSplitter;
import io.penstock.loader.split.Splitter;
import io.penstock.spi.type.TypeKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds in a text's first rows all the flags that it needs, so that one failure can name them
 * together. The rows are looked at only when something has failed.
 */
public final class Advice implements Supplier<String> {
  private static final Set<TypeKind> NOT_TEXT =
      EnumSet.complementOf(EnumSet.of(TypeKind.TEXT, TypeKind.ENUM, TypeKind.BYTES, TypeKind.JSON));
  private static final Pattern USUAL_NULL =
      Pattern.compile("(?i)#?n/?a|null|none|nil|\\(null\\)|[-?.]");
  private static final Pattern TOTALS = Pattern.compile("(?i)(grand ?)?(totals?|sum):?");

  private final Chunk sample;
  private final boolean isWhole;
  private final Comments comments;
  private final Heading heading;
  private final HeadingRules rules;
  private final ColumnNames table;
  private final List<List<String>> rows = new ArrayList<>();
  private final List<String> flags = new ArrayList<>();
  private @Nullable String text;

  public Advice(Head head, Heading heading, HeadingRules rules, ColumnNames table)
      throws IOException {
    comments = Comments.of(head, rules, heading);
    sample = head.from(heading.firstLine());
    isWhole = head.isWhole();
    this.heading = heading;
    this.rules = rules;
    this.table = table;
  }

  /** The flags, each with the value that calls for it; empty if there are none. */
  @Override
  public synchronized String get() {
    if (text == null) {
      readSample();
      if (rows.stream().flatMap(List::stream).anyMatch(value -> value.indexOf(0xFFFD) >= 0)) {
        flags.add("--encoding, such as windows-1252 (for text that is not UTF-8)");
      }
      if (!rows.isEmpty()
          && isWhole
          && TOTALS.matcher(rows.get(rows.size() - 1).get(0)).matches()) {
        rows.remove(rows.size() - 1);
        flags.add("--skip-last 1 (for its row of totals)");
      }
      adviseOnNulls();
      flags.addAll(Styles.needed(this::columns, rules, table));
      text = String.join(" and ", flags);
      rows.clear();
    }
    return text;
  }

  private void readSample() {
    Splitter splitter =
        new Splitter(
            CsvGrammar.of(heading.dialect()),
            heading.firstLine() + 1L,
            Integer.MAX_VALUE,
            new SampleRows());
    try {
      splitter.add(sample);
      if (isWhole) {
        splitter.finish();
      }
    } catch (IOException openQuote) {
      // The rows before it are the sample.
    }
  }

  private void adviseOnNulls() {
    List<String> declared = heading.dialect().nulls().texts();
    List<String> found =
        rows.stream()
            .flatMap(
                row ->
                    IntStream.range(0, row.size())
                        .filter(
                            i -> !table.isEmpty() && table.mayBe(heading.fields().get(i), NOT_TEXT))
                        .mapToObj(row::get))
            .filter(value -> USUAL_NULL.matcher(value).matches() && !declared.contains(value))
            .distinct()
            .toList();
    if (!found.isEmpty()) {
      flags.add(
          Stream.concat(found.stream(), declared.stream())
                  .map(marker -> "--null '" + marker + "'")
                  .collect(Collectors.joining(" "))
              + " (for \""
              + found.get(0)
              + "\" in place of a value)");
    }
  }

  /** The values of some fields, by field, without nulls. */
  private Map<String, List<String>> columns(Predicate<String> isWanted) {
    Map<String, List<String>> columns = new LinkedHashMap<>();
    for (int i = 0; i < heading.fields().size(); i++) {
      int index = i;
      if (isWanted.test(heading.fields().get(i))) {
        columns.put(
            heading.fields().get(i),
            rows.stream()
                .filter(row -> index < row.size())
                .map(row -> row.get(index))
                .filter(value -> !value.isEmpty() && !USUAL_NULL.matcher(value).matches())
                .toList());
      }
    }
    return columns;
  }

  private final class SampleRows implements RecordSplitter.Sink {
    private final long named = heading.fields().stream().filter(field -> !field.isEmpty()).count();
    private boolean hasComment;
    private boolean hasShortRow;

    @Override
    public void record(byte[] bytes, int from, int to, int checksum, long line) {
      if (comments.startsAt(bytes, from, to)) {
        if (!comments.isDeclared() && !hasComment) {
          flags.add(comments.flag() + " (for line " + line + ")");
        }
        hasComment = true;
        return;
      }
      List<String> fields = heading.dialect().fieldsOf(bytes, from, to);
      if (fields.size() >= named && fields.size() <= heading.fields().size()) {
        rows.add(fields);
      } else if (fields.size() > 1
          && fields.size() < named
          && !hasShortRow
          && heading.dialect() instanceof CsvSyntax delimited
          && !delimited.lax()) {
        hasShortRow = true;
        flags.add("--lax (if the fields that line " + line + " lacks are null)");
      }
    }

    @Override
    public void oversized(long bytes, long line) {}
  }
}
