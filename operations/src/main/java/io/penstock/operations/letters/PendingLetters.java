package io.penstock.operations.letters;

import io.penstock.operations.Report;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.config.Settings;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.StoreSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The dead letters that no replay or discard has settled, one for each rejected record.
 *
 * <p>A replay's position in the dead-letter topic commits with its rows, and all letters below it
 * are settled. A letter that does not load is first copied to the topic's end. The last copy then
 * stands for the record, whether or not the position has passed the earlier ones.
 */
final class PendingLetters {
  private record Place(int partition, long offset) {
    static Place of(Letter letter) {
      return new Place(letter.record().partition(), letter.record().offset());
    }
  }

  private final DeadLetterTopic topic;
  private final Map<SourceId, SourcePosition> positions;
  private final Map<Letter.Origin, Place> lastCopies = new HashMap<>();
  private final Set<Letter.Origin> pending = new HashSet<>();
  private final Set<Letter.Origin> discarded = new HashSet<>();
  private long untraceable;

  PendingLetters(DeadLetterTopic topic, Map<SourceId, SourcePosition> positions) {
    this.topic = topic;
    this.positions = positions;
    Set<Letter.Origin> passed = new HashSet<>();
    topic.read(
        letter -> {
          Letter.Origin origin = letter.origin();
          if (origin == null) {
            untraceable++;
          } else if (letter.isDiscarded()) {
            discarded.add(origin);
          } else if (letter.isCopy()) {
            lastCopies.put(origin, Place.of(letter));
          } else {
            // Connect may write a record's letter more than once.
            (isPassed(Place.of(letter)) ? passed : pending).add(origin);
          }
        });
    pending.removeAll(passed);
    pending.removeAll(lastCopies.keySet());
    lastCopies.values().removeIf(this::isPassed);
    pending.addAll(lastCopies.keySet());
    pending.removeAll(discarded);
  }

  /** Finds them without fencing a replay. */
  static PendingLetters peek(Sink sink) {
    return new PendingLetters(DeadLetterTopic.of(sink), sink.peekPositions(stateSettings(sink)));
  }

  /** The settings under which a replay keeps its positions, apart from the sink's. */
  static Settings stateSettings(Sink sink) {
    return sink.settingsForOneRun()
        .with(
            Map.of(
                StoreSettings.GUARANTEE,
                "exactly_once",
                StoreSettings.OFFSETS_NAME,
                "replay:" + sink.job().storeSettings().offsetsName()));
  }

  Set<Letter.Origin> origins() {
    return pending;
  }

  Set<Letter.Origin> discarded() {
    return discarded;
  }

  /** Reads them, each partition's in their order. */
  void forEach(BiConsumer<Letter.Origin, Letter> reader) {
    Set<Letter.Origin> left = new HashSet<>(pending);
    topic.read(
        letter -> {
          Letter.Origin origin = letter.origin();
          Place place = Place.of(letter);
          if (origin != null
              && lastCopies.getOrDefault(origin, place).equals(place)
              && left.remove(origin)) {
            reader.accept(origin, letter);
          }
        });
  }

  void noteLeftOut(Report report) {
    topic.noteOtherConnectors(report);
    if (untraceable > 0) {
      report.note(
          "Dead letters with no context headers, which name neither their record nor their reason and cannot be replayed: %,d. Set errors.deadletterqueue.context.headers.enable=true.",
          untraceable);
      report.needsAttentionIf(true);
    }
  }

  private boolean isPassed(Place place) {
    SourcePosition position = positions.get(topic.sourceOf(place.partition()));
    return position != null && place.offset() < position.next();
  }
}
