package io.penstock.engine.change;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.Probe;
import io.penstock.spi.store.screen.Question;
import io.penstock.spi.store.screen.TableConstraints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The questions about one table's changes, and their values as the questions need them. */
final class ChangeProbe implements Probe {
  private static final Value MISSING = new Value();

  final TableChanges changes;
  private final List<Integer> key;
  private final List<Question> questions = new ArrayList<>();
  private final Set<Integer> columns = new TreeSet<>();
  private final Value[] values;
  private final ByteSink scratch = new ByteSink(64);

  ChangeProbe(TableChanges changes, List<Integer> key) {
    this.changes = changes;
    this.key = key;
    this.values = changes.newValues();
  }

  /** Adds a question, and returns the map in which its answers will be. */
  Map<Integer, Integer> ask(
      Question.Kind kind, Constraint constraint, @Nullable ChangeProbe parent) {
    Question question = new Question(kind, constraint, parent);
    questions.add(question);
    columns.addAll(constraint.columns());
    if (kind != Question.Kind.FAILS) {
      columns.addAll(key);
    }
    if (parent != null) {
      parent.columns.addAll(parent.key);
    }
    return question.answers();
  }

  boolean isNeeded() {
    return !questions.isEmpty() || !columns.isEmpty();
  }

  /** The kinds of change that bear on the constraint in this way. */
  Set<ChangeKind> kinds(Constraint constraint, ChangeKind.Bearing bearing) {
    return changes.kinds().stream()
        .filter(kind -> kind.bearingOn(constraint) == bearing)
        .collect(Collectors.toSet());
  }

  /**
   * Puts some values that the change has in an index, and returns the number that they were first
   * put with. If one of them is null, it returns {@link SpanChanges#NONE} instead.
   */
  int putValues(BufferedChange row, List<Integer> some, ValueIndex index, int number) {
    row.readInto(values);
    scratch.truncate(0);
    for (int column : some) {
      if (values[column].isMissing()) {
        return SpanChanges.NONE;
      }
      ValueCodec.write(values[column], scratch);
    }
    return index.putIfAbsent(scratch.array(), 0, scratch.size(), number);
  }

  /** Words the refusal of a change that has all the constraint's values. */
  BadRowException faultOf(BufferedChange row, Constraint broken) {
    row.readInto(values);
    JsonValueWriter writer = new JsonValueWriter();
    List<String> names = new ArrayList<>();
    StringJoiner texts = new StringJoiner(", ");
    for (int column : broken.columns()) {
      names.add(table().columns().get(column).name());
      scratch.truncate(0);
      writer.writeBare(values[column], scratch);
      texts.add(scratch.text());
    }
    String detail = ": (" + String.join(", ", names) + ")=(" + texts + ")";
    return new BadRowException(
        names.isEmpty() ? null : String.join("\", \"", names),
        new Reason(broken.violation(), broken.violation() + detail));
  }

  @Override
  public KeyedTable table() {
    return changes.table;
  }

  @Override
  public TableConstraints constraints() {
    return Objects.requireNonNull(table().knownConstraints());
  }

  @Override
  public List<Integer> key() {
    return key;
  }

  @Override
  public boolean updates() {
    return changes.kinds().stream()
        .anyMatch(
            kind ->
                kind.action() != Change.Action.INSERT
                    && kind.action() != Change.Action.IGNORE
                    && kind.writesAnyOf(kind.change.columns()));
  }

  @Override
  public List<Integer> columns() {
    return List.copyOf(columns);
  }

  @Override
  public List<Question> questions() {
    return questions;
  }

  @Override
  public void forEachRow(Consumer<Value[]> rows) {
    Value n = new Value();
    Value k = new Value();
    Map<ChangeKind, Value[]> rowOfKind = new HashMap<>();
    for (ChangeKind kind : changes.kinds()) {
      Stream<Value> own =
          columns.stream().map(c -> kind.change.columns().contains(c) ? values[c] : MISSING);
      rowOfKind.put(kind, Stream.concat(own, Stream.of(n, k)).toArray(Value[]::new));
    }
    for (BufferedChange row : changes.rows) {
      if (standInFor(row) == row.number()) {
        row.readInto(values);
        n.setLong(row.number());
        k.setLong(row.key().number());
        rows.accept(Objects.requireNonNull(rowOfKind.get(row.kind())));
      }
    }
  }

  /** Gives the changes that the store was not asked about the answers of their stand-ins. */
  void shareAnswers() {
    for (Question question : questions) {
      Map<Integer, Integer> answers = question.answers();
      for (int at = 0; !answers.isEmpty() && at < changes.rows.size(); at++) {
        BufferedChange row = changes.rows.get(at);
        int standIn = standInFor(row);
        if (answers.containsKey(standIn)) {
          answers.put(row.number(), answers.get(standIn));
        }
      }
    }
  }

  /**
   * Most updates leave the constrained columns as they were, so the store is asked only about the
   * first of a key's changes that have the same values. It must be called for each change in turn.
   */
  private static int standInFor(BufferedChange row) {
    KeyHistory key = row.key();
    if (row.number() == key.number() || !row.repeats(key.probed())) {
      key.noteProbed(row);
    }
    return key.probed().number();
  }
}
