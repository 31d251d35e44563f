package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Feeds damaged input to each parser, in a JVM with a small heap. A parser may take an input or
 * refuse it in its own way. It may not throw anything else, nor take much time or memory.
 */
final class Fuzzer {
  private static final Duration MOST_CPU = Duration.ofSeconds(2);

  /** Far below what a damaged length would claim. */
  private static final long MOST_ALLOCATED = 64 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  final Mutator mutator;

  /** How many a quick parser gets. */
  final int inputs;

  private final Map<String, String> findings = new TreeMap<>();

  /** Takes the seed and the number of inputs, as a program's arguments. */
  Fuzzer(String[] arguments) {
    mutator = new Mutator(Long.parseLong(arguments[0]));
    inputs = Integer.parseInt(arguments[1]);
  }

  /** Prints the start of the input for each fault, and ends the JVM. */
  void conclude() {
    findings.forEach((fault, input) -> System.out.println(fault + " on " + input));
    System.exit(findings.isEmpty() ? 0 : 1);
  }

  /** The samples themselves must be taken. */
  void fuzz(
      String name,
      List<byte[]> samples,
      Consumer<byte[]> parser,
      int count,
      List<Class<?>> refusals) {
    samples.forEach(parser);
    int taken = 0;
    // The first finding may be one of thousands that each take seconds.
    for (int i = 0, known = findings.size(); i < count && findings.size() == known; i++) {
      byte[] input = mutator.mutate(samples);
      long cpu = THREADS.getCurrentThreadCpuTime();
      long allocated = THREADS.getCurrentThreadAllocatedBytes();
      try {
        parser.accept(input.clone());
        taken++;
      } catch (RuntimeException | VirtualMachineError | AssertionError e) {
        if (refusals.stream().noneMatch(kind -> kind.isInstance(e))) {
          note(name + " throws " + e.getClass() + " at " + ownFrame(e), input);
        }
      }
      if (THREADS.getCurrentThreadCpuTime() - cpu > MOST_CPU.toNanos()) {
        note(name + " is slow", input);
      }
      if (THREADS.getCurrentThreadAllocatedBytes() - allocated > MOST_ALLOCATED) {
        note(name + " allocates much", input);
      }
    }
    System.out.printf("%s: took %d of %d inputs%n", name, taken, count);
  }

  private void note(String fault, byte[] input) {
    String shown =
        new TextNode(new String(input, 0, Math.min(input.length, 200), ISO_8859_1)).toString();
    findings.put(fault, shown);
  }

  private static String ownFrame(Throwable failure) {
    return Stream.of(failure.getStackTrace()).findFirst().map(top -> top + " under ").orElse("")
        + Stream.of(failure.getStackTrace())
            .map(Object::toString)
            .filter(frame -> frame.contains("io.penstock"))
            .findFirst()
            .orElse("?");
  }
}
