package io.penstock.operations.letters;

/** Why a replay leaves a letter listed without trying it, and what the operator can do. */
record Hold(String reason, String remedy) {
  private static final String RESEND =
      "Send a new record with all columns of each such row as it should be now, or a delete that is not a soft one. Once that is loaded, a replay counts the letter as superseded. Or correct the row yourself, and run penstock dead-letters discard.";

  static final Hold NOT_PASSED =
      new Hold(
          "the sink has not committed past their records, and will read them again",
          "Let the connector catch up, and replay again.");

  static final Hold TRUNCATE =
      new Hold(
          "a truncate would remove newer rows",
          "Delete the older rows yourself, and run penstock dead-letters discard.");

  static Hold untilResent(String reason) {
    return new Hold(reason, RESEND);
  }

  static Hold untilRead(String reason) {
    return new Hold(reason, "Replay with settings that load that record, or else: " + RESEND);
  }
}
