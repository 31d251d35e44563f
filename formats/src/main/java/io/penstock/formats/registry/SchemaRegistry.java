package io.penstock.formats.registry;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/** Finds schemas in a registry with Confluent's REST API, and caches them for all threads. */
public final class SchemaRegistry {
  /** Long enough to spare the registry a flood of bad messages, and no longer. */
  static final Duration MISS_MEMORY = Duration.ofSeconds(2);

  private static final int MAX_REFERENCES = 1000;

  private final RegistryClient client;
  private final LongSupplier nanoClock;
  private final Map<SchemaId, RegisteredSchema> found =
      Collections.synchronizedMap(new RecentlyUsed<>());
  private final Map<SchemaId, Long> missedAt = Collections.synchronizedMap(new RecentlyUsed<>());
  private final Map<List<String>, Integer> registered =
      Collections.synchronizedMap(new RecentlyUsed<>());

  /** Checks the settings, without touching the network. */
  public SchemaRegistry(Settings settings) {
    this(settings, System::nanoTime);
  }

  SchemaRegistry(Settings settings, LongSupplier nanoClock) {
    this.client = new RegistryClient(new RegistrySettings(settings));
    this.nanoClock = nanoClock;
  }

  /**
   * The schema of that id.
   *
   * @throws BadRowException if the registry says that there is none
   * @throws io.penstock.spi.failure.OutageException if no server can answer just now
   * @throws FatalException if the registry refuses us, or is no registry
   */
  public RegisteredSchema find(SchemaId id) {
    RegisteredSchema schema = found.get(id);
    if (schema == null) {
      schema = fetch(id);
      found.put(id, schema);
    }
    return schema;
  }

  /**
   * The id of an Avro schema, which is added to the subject if it is new. It fails as {@link #find}
   * does.
   */
  public int register(String subject, String schema) {
    return registered.computeIfAbsent(
        List.of(subject, schema), unused -> client.register(versionsOf(subject), schema));
  }

  private static String versionsOf(String subject) {
    return "/subjects/"
        + URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20")
        + "/versions";
  }

  private RegisteredSchema fetch(SchemaId id) {
    Long missed = missedAt.get(id);
    if (missed != null && nanoClock.getAsLong() - missed < MISS_MEMORY.toNanos()) {
      throw unknown(id);
    }
    JsonNode answer = client.schemaAt(id.path());
    if (answer == null) {
      missedAt.put(id, nanoClock.getAsLong());
      throw unknown(id);
    }
    List<String> references = new ArrayList<>();
    addReferences(id, answer, new HashSet<>(), references);
    return new RegisteredSchema(
        answer.path("schemaType").asText(RegisteredSchema.AVRO),
        answer.path("schema").asText(),
        List.copyOf(references));
  }

  private void addReferences(SchemaId id, JsonNode schema, Set<String> seen, List<String> texts) {
    for (JsonNode reference : schema.path("references")) {
      String path =
          versionsOf(reference.path("subject").asText()) + "/" + reference.path("version").asInt();
      if (!seen.add(path)) {
        continue;
      }
      if (seen.size() > MAX_REFERENCES) {
        throw new FatalException(
            "Schema " + id + " refers to more than " + MAX_REFERENCES + " others.");
      }
      // Messages outlive the soft deletion of the schemas that they were written with.
      JsonNode referred = client.schemaAt(path + "?deleted=true");
      if (referred == null) {
        throw new FatalException(
            "Schema " + id + " refers to " + path + ", which the registry lacks. Restore it.");
      }
      addReferences(id, referred, seen, texts);
      texts.add(referred.path("schema").asText());
    }
  }

  private static BadRowException unknown(SchemaId id) {
    return new BadRowException(Reason.plain("the schema registry has no schema " + id));
  }
}
