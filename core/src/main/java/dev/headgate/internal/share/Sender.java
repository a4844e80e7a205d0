package dev.headgate.internal.share;

/**
 * Who sends a message, and what it knows of the shard.
 *
 * @param shard the shard that the message is for
 * @param node 48 random bits, new at each start
 * @param sequence grows with each message
 * @param answered the highest sequence that the master has answered; one that knows of less has lost data
 * @param epoch the master's epoch as last heard, or 0; it changes when the master's view must be rebuilt
 * @param position the node has obeyed all notices up to here, and reported their keys
 * @param far whether a wait for the master would be noticed
 * @param roundTripMillis how long the node's calls take, which bounds the age of what it says
 */
public record Sender(
        int shard,
        long node,
        long sequence,
        long answered,
        long epoch,
        long position,
        boolean far,
        int roundTripMillis) {}
