"""The Qt application. It presents what the core computes, and is the only part that imports Qt."""
