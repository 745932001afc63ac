const ACCEPTED_REASONS = ['ordered by mistake', 'no longer needed'];

// After either of these the order cannot be cancelled (lines 92, 110).
const CLOSING_TOOLS = ['cancel_pending_order', 'modify_pending_order_items'];

function checkUser(results, orderId) {
  // The first identification fixes who is served: looking up someone else later gives no access (line 14).
  const [userId] = identifiedUserIds(results);
  if (userId === undefined) {
    return [{
      id: 'user_not_identified',
      text: 'The user has not been identified. First use find_user_id_by_email or find_user_id_by_name_zip.',
    }];
  }
  const ownerId = orderOwnerId(results, orderId);
  if (ownerId === undefined || ownerId === userId) return [];
  return [{
    id: 'order_of_other_user',
    text: `This conversation serves ${userId} only, but order ${orderId} belongs to a different user.`,
  }];
}

function checkOrder(order, orderId) {
  if (orderId === '') {
    return [{ id: 'order_id_missing', text: 'Expected the id of the order to cancel, but order_id holds none.' }];
  }
  if (order === undefined) {
    return [{
      id: 'status_not_checked',
      text: `No result shows order ${orderId}. Check the id, with its leading '#', and read it with get_order_details.`,
    }];
  }
  const status = asText(order.status);
  if (status === '' || status === 'pending') return [];
  return [{
    id: 'order_not_pending',
    text: `Cancelling needs the exact status 'pending', but order ${orderId} is '${status}'.`,
  }];
}

function checkEarlierCalls(pending, orderId) {
  const tool = earlierPendingToolsOnOrder(pending, orderId).find((name) => CLOSING_TOOLS.includes(name));
  if (tool === undefined) return [];
  return [{
    id: 'closed_by_earlier_call',
    text: `Order ${orderId} must still be 'pending', but an earlier ${tool} call in this message ends that status.`,
  }];
}

function checkReason(reason) {
  if (ACCEPTED_REASONS.includes(reason.toLowerCase())) return [];
  return [{
    id: 'reason_not_accepted',
    text: `Expected the user's reason to be '${ACCEPTED_REASONS.join("' or '")}', but the call gives '${reason}'.`,
  }];
}

function itemFacts(order) {
  const names = objectsIn(order?.items).map((item) => asText(item.name)).filter((name) => name !== '');
  return names.length === 0 ? [] : [`The call cancels the whole order, which holds: ${names.join(', ')}.`];
}

function refundFacts(order) {
  const paid = sumMoney(objectsIn(order?.payment_history).map((entry) => -signedAmount(entry)));
  if (paid === undefined || paid <= 0) return [];
  return [`The user is due a refund of $${paid.toFixed(2)}, the net amount paid for this order.`];
}

function derive(args, { results, pending }) {
  const call = asObject(args);
  const orderId = asText(call.order_id);
  const order = currentOrder(results, orderId);
  return {
    facts: [...itemFacts(order), ...refundFacts(order)],
    violations: [
      ...checkUser(results, orderId),
      ...checkOrder(order, orderId),
      ...checkEarlierCalls(pending, orderId),
      ...checkReason(asText(call.reason)),
    ],
  };
}
