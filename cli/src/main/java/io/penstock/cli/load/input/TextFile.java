package io.penstock.cli.load.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.load.heading.Head;
import io.penstock.cli.load.heading.HeaderFinder;
import io.penstock.cli.load.heading.Heading;
import io.penstock.cli.load.source.Compression;
import io.penstock.cli.load.source.SourceFile;
import io.penstock.cli.load.source.Threads;
import io.penstock.cli.load.split.Chunk;
import io.penstock.cli.load.split.Grammar;
import io.penstock.cli.load.split.Splitter;
import io.penstock.cli.load.split.Strides;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Arrays;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Reads one text: its heading, and then its chunks, by one reader or several. */
record TextFile(SourceFile file, FileRules rules, Context context, Numbering records) {
  /** A read from a pipe gives no more. */
  private static final int PIPE_BYTES = 1 << 16;

  private static final long SIGNAL_WAIT_MILLIS = 150;

  void read(int readers) throws IOException {
    TextRecords sink = new TextRecords(rules, records, file.name(), context.table());
    int chunkBytes = rules.chunkBytes(file.kind() == SourceFile.Kind.RANGED);
    boolean strides =
        readers > 1
            && rules.splits()
            && file.isSeekable()
            && file.size() > chunkBytes
            && rules.compressionOf(file) == Compression.NONE
            && rules.encoding().equals(UTF_8);
    Grammar grammar;
    Splitter splitter;
    long offset;
    try (InputStream in = inUtf8(rules.open(file, context))) {
      Head head = new Head(in);
      int firstLine = start(head, sink);
      grammar = sink.grammar();
      splitter = new Splitter(grammar, firstLine + 1L, rules.maxRecordBytes(), sink);
      Chunk rest = head.from(firstLine);
      offset = head.startOf(firstLine) + (long) rest.length();
      for (Chunk chunk = rest; chunk != null; chunk = strides ? null : next(in)) {
        splitter.add(chunk);
        records.flush();
      }
    }
    if (strides) {
      try (Strides chunks = new Strides(file, offset, grammar, chunkBytes, readers)) {
        for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
          context.count(chunk.length());
          splitter.add(chunk);
          records.flush();
        }
      }
    }
    if (file.kind() == SourceFile.Kind.PIPE) {
      awaitSignal();
      if (splitter.isInRecord()) {
        note(
            "its last line has no line end; if its writer has failed, that row may be cut short and others missing");
      }
    }
    splitter.finish();
    sink.finish(this::note);
  }

  /**
   * Ctrl-C ends a pipe's writer too, and sooner. The load must hear of it before it takes that for
   * the end.
   */
  private static void awaitSignal() throws IOException {
    try {
      Thread.sleep(SIGNAL_WAIT_MILLIS);
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    }
  }

  /** Tells the sink how to read the rows, and returns the index of their first line. */
  private int start(Head head, TextRecords sink) throws IOException {
    if (head.has(0) && RejectsFormat.isFirstLine(head.line(0))) {
      sink.expectNotes(head.has(1) ? head.line(1) : "");
      return 1;
    }
    if (rules.format() == FileFormat.JSON) {
      int first = HeaderFinder.nextFilled(head, rules.heading().skip());
      if (head.has(first) && head.line(first).strip().matches("(?s)\\[\\s*(\\{.*)?|\\{")) {
        throw new IOException(
            "it is one JSON document, and not one object a line. Convert it, as jq -c '.[]' does for an array");
      }
      return rules.heading().skip();
    }
    Heading heading = new HeaderFinder(head, rules.heading(), context.table(), this::note).find();
    if (heading == null) {
      sink.expectNothing();
      return rules.heading().skip();
    }
    sink.expect(heading);
    return heading.firstLine();
  }

  private @Nullable Chunk next(InputStream in) throws IOException {
    if (file.kind() != SourceFile.Kind.PIPE) {
      byte[] text = new byte[rules.chunkBytes(false)];
      return chunkOf(text, in.readNBytes(text, 0, text.length));
    }
    // A pipe's rows must not wait for a chunk to fill.
    byte[] text = new byte[PIPE_BYTES];
    int read = in.read(text);
    return read == 0 ? next(in) : chunkOf(text, read);
  }

  /** Records keep their whole array in memory. */
  private static @Nullable Chunk chunkOf(byte[] text, int length) {
    return length <= 0
        ? null
        : Chunk.of(length < text.length / 2 ? Arrays.copyOf(text, length) : text, 0, length);
  }

  private InputStream inUtf8(InputStream in) throws IOException {
    return rules.encoding().equals(UTF_8)
        ? in
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(in, rules.encoding().newDecoder()))
            .setCharsetEncoder(UTF_8.newEncoder())
            .get();
  }

  private void note(String note) {
    context.notes().accept(file.name() + ": " + note + ".");
  }
}
