package dev.headgate.jaxrs;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;

/** Ends the visit of a request that outlives its dispatch. */
record AsyncEnd(Ending ending) implements AsyncListener {
    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {
        ending.end();
    }

    @Override
    public void onComplete(AsyncEvent event) {
        ending.end();
    }
}
