package io.penstock.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Content;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes every field, nulls included. */
final class JsonRowWriter implements RowWriter {
  /** A value from the row, and all the names, punctuation and constants that come before it. */
  private static final class Step {
    private final byte[] lead;
    private final int slot;
    private final boolean isSteady;
    private final TargetType field;

    /** For a steady value: the last number, and all that was written for it. */
    private long number;

    private byte @Nullable [] written;

    Step(byte[] lead, Content.Slot slot, TargetType field) {
      this.lead = lead;
      this.slot = slot.index();
      this.isSteady = slot.isSteady();
      this.field = field;
    }
  }

  private final JsonValueWriter values = new JsonValueWriter();
  private final ByteSink out = new ByteSink(256);
  private final BiConsumer<TargetType, Value> check;
  private final Step[] steps;
  private final byte[] end;

  JsonRowWriter(Output output) {
    this(output, new byte[0], (field, value) -> {});
  }

  /** Each message starts with the prefix, and each value must pass the check for its field. */
  JsonRowWriter(Output output, byte[] prefix, BiConsumer<TargetType, Value> check) {
    this.check = check;
    List<Step> planned = new ArrayList<>();
    out.put(prefix);
    plan(TargetType.of(output.fields()), output.contents(), planned);
    steps = planned.toArray(Step[]::new);
    end = out.drain();
  }

  @Override
  public byte[] write(Row row) {
    out.truncate(0);
    for (Step step : steps) {
      Value value = row.value(step.slot);
      if (step.isSteady) {
        writeSteady(step, value);
      } else {
        write(step, value);
      }
    }
    out.put(end);
    return out.drain();
  }

  private void write(Step step, Value value) {
    out.put(step.lead);
    try {
      check.accept(step.field, value);
      values.write(value, out);
    } catch (BadRowException e) {
      throw e.inColumn(step.field.name());
    }
  }

  private void writeSteady(Step step, Value value) {
    if (step.written != null && step.number == value.asLong()) {
      out.put(step.written);
      return;
    }
    int start = out.size();
    write(step, value);
    step.number = value.asLong();
    step.written = Arrays.copyOfRange(out.array(), start, out.size());
  }

  private void plan(List<TargetType> fields, List<Content> contents, List<Step> planned) {
    out.putByte('{');
    for (int i = 0; i < fields.size(); i++) {
      if (i > 0) {
        out.putByte(',');
      }
      TargetType field = fields.get(i);
      out.put(JsonValueWriter.label(field.name().getBytes(UTF_8)));
      if (contents.get(i) instanceof Content.Slot slot) {
        planned.add(new Step(out.drain(), slot, field));
      } else if (contents.get(i) instanceof Content.Constant constant) {
        values.write(constant.value(), out);
      } else if (contents.get(i) instanceof Content.Members members) {
        plan(field.children(), members.contents(), planned);
      }
    }
    out.putByte('}');
  }
}
