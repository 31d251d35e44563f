package io.penstock.spi.log;

import io.penstock.spi.config.Settings;
import org.jspecify.annotations.Nullable;

/**
 * The names under which an export reads a store's log.
 *
 * @param slot what the store keeps the export's unread log under
 * @param publication the user's own list of captured tables, or null if the export keeps one
 * @param howToReset the words that tell a user how to drop the stored position
 */
public record LogReader(
    Settings settings, String slot, @Nullable String publication, String howToReset) {}
