package io.penstock.testing.faults;

import io.penstock.testing.servers.TcpProxy;

/**
 * The network between the tasks and a store's server.
 *
 * @param commitText what a client sends for the step after which its rows are stored
 * @param restartServer crashes the server, and returns when it is back
 */
record Link(TcpProxy proxy, String commitText, Runnable restartServer) {}
